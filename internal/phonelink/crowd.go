package phonelink

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"net/http"

	"hyraxtube/internal/sensorlog/crowd"
)

// MapCrowd runs the crowd job's map on the phone's sensor log.
func (c *Client) MapCrowd(ctx context.Context, ask crowd.Ask) ([]byte, error) {
	question, err := ask.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return c.fetch(ctx, http.MethodPost, "/log/crowd", bytes.NewReader(question), int64(crowd.MaxReadings*binary.Size(crowd.Reading{})))
}

func answerCrowd(r *http.Request, phone Phone) ([]byte, error) {
	question, err := io.ReadAll(io.LimitReader(r.Body, maxMessage))
	if err != nil {
		return nil, err
	}
	return phone.MapCrowd(r.Context(), question)
}
