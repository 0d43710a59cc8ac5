package phonelink

import (
	"bytes"
	"context"
	"encoding/binary"
	"net/http"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logshare"
)

// LogOffer returns the hours of its sensor log that the phone shares.
func (c *Client) LogOffer(ctx context.Context, w logshare.Watch) (logshare.Offer, error) {
	limit := int64(logshare.MaxHours * binary.Size(logshare.HourSum{}))
	body, err := c.fetch(ctx, http.MethodPost, "/log/offer", bytes.NewReader(logshare.Marshal(w)), limit)
	if err != nil {
		return nil, err
	}
	return logshare.ParseOffer(body)
}

// LogPages returns some pages of the log.
func (c *Client) LogPages(ctx context.Context, ask logshare.Ask) ([]logshare.Page, error) {
	body, err := c.fetch(ctx, http.MethodPost, "/log/pages", bytes.NewReader(logshare.Marshal(ask)), logshare.MaxMessage)
	if err != nil {
		return nil, err
	}
	return ask.ParsePages(body)
}

// LogOutline describes the hour of an Ask as text, and moves no reading.
func (c *Client) LogOutline(ctx context.Context, ask logshare.Ask) (logshare.Outline, error) {
	body, err := c.fetch(ctx, http.MethodPost, "/log/outline", bytes.NewReader(logshare.Marshal(ask)), int64(binary.Size(logshare.Outline{})))
	if err != nil {
		return logshare.Outline{}, err
	}
	return logshare.ParseOutline(body)
}

func answerLogOffer(r *http.Request, phone Phone) ([]byte, error) {
	w, err := question[logshare.Watch](r)
	if err != nil {
		return nil, err
	}
	offer, err := phone.LogOffer(r.Context(), w)
	return logshare.Marshal(offer), err
}

func answerLogPages(r *http.Request, phone Phone) ([]byte, error) {
	ask, err := question[logshare.Ask](r)
	if err != nil {
		return nil, err
	}
	pages, err := phone.LogPages(r.Context(), ask)
	return logshare.MarshalPages(pages), err
}

func answerLogOutline(r *http.Request, phone Phone) ([]byte, error) {
	ask, err := question[logshare.Ask](r)
	if err != nil {
		return nil, err
	}
	outline, err := phone.LogOutline(r.Context(), ask)
	return logshare.Marshal(outline), err
}

func question[M logshare.Watch | logshare.Ask](r *http.Request) (message M, err error) {
	if err := binary.Read(r.Body, binary.LittleEndian, &message); err != nil {
		return message, media.Errorf(media.ErrInvalid, "the question: %w", err)
	}
	return message, nil
}
