package phonelink

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"hyraxtube/internal/media"
)

// Leaver is a Phone that, when it is Leaving, waits while the hub takes its copies.
type Leaver interface {
	// Excuse says that, as of a version, the hub has taken all that it has room
	// for. It is media.ErrConflict if the phone may have news that came later.
	Excuse(version int64) error
}

// Excuse tells a phone that is Leaving that it need wait no longer.
func (c *Client) Excuse(ctx context.Context, version int64) error {
	_, err := c.fetch(ctx, http.MethodPost, fmt.Sprint("/excuse?version=", version), nil, 0)
	if errors.Is(err, media.ErrNotFound) { // it is no Leaver
		return nil
	}
	return err
}

func routeExcuse(mux *http.ServeMux, leaver Leaver) {
	mux.HandleFunc("POST /excuse", func(w http.ResponseWriter, r *http.Request) { begin(w, leaver.Excuse(number(r, "version"))) })
}
