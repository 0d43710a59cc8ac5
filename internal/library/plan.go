package library

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"image/jpeg"
	"io"
	"net/http"
	"slices"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediahttp"
	"hyraxtube/internal/media/preview"
	"hyraxtube/internal/media/probe"
)

// Limits on the file of a plan, which is decoded in memory.
const (
	MaxPlanSize   = 20_000_000 // bytes
	maxPlanPixels = 40_000_000
)

// A plan has small writing on it, and every guest fetches it over the air.
const (
	planSide    = 2048
	planQuality = 85
)

// ErrPlanTooLarge is the refusal of a file over MaxPlanSize.
var ErrPlanTooLarge = media.Errorf(media.ErrTooLarge, "the picture is over the limit of %d MB", MaxPlanSize/1_000_000)

// SetPlan makes a JPEG, PNG or WebP the picture of an event's plan. A first plan
// is laid over the venue, and a later one lies where the last did.
func (l *Library) SetPlan(ctx context.Context, caller access.Caller, id media.EventID, file io.Reader) (media.Event, error) {
	e, err := l.Organised(ctx, caller, id)
	if err != nil {
		return e, err
	}
	picture, err := redrawPlan(ctx, file)
	if err != nil {
		return e, fmt.Errorf("picture: %w", err)
	}
	err = l.Catalog.Write(ctx, func(tx *catalog.Tx) error {
		switch e, err = tx.Event(ctx, id); {
		case err != nil:
			return err
		case e.Plan == nil && e.Venue == nil:
			return invalid("venue", "is needed first, for the plan to lie on")
		case e.Plan == nil:
			e.Plan = &media.Plan{Point: e.Venue.Point, Width: 2 * e.Venue.Radius}
		}
		e.Plan.Picture = fmt.Sprintf("%.8x", sha256.Sum256(picture))
		if err := tx.SavePlan(ctx, id, picture); err != nil {
			return err
		}
		return tx.SaveEvent(ctx, e)
	})
	return e, err
}

// redrawPlan returns a JPEG that has nothing of a file but its pixels.
func redrawPlan(ctx context.Context, file io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(file, MaxPlanSize+1))
	if err != nil {
		return nil, media.Errorf(media.ErrInvalid, "the upload was cut off: %w", err)
	} else if len(content) > MaxPlanSize {
		return nil, ErrPlanTooLarge
	}
	if !slices.Contains([]string{"image/jpeg", "image/png", "image/webp"}, http.DetectContentType(content)) {
		return nil, media.Errorf(media.ErrUnreadable, "must be a JPEG, PNG or WebP picture; a screenshot of a PDF or a drawing will do")
	}
	src := bytes.NewReader(content)
	facts, err := probe.Read(src, "", nil)
	if err != nil {
		return nil, err
	} else if int64(facts.Width)*int64(facts.Height) > maxPlanPixels {
		return nil, media.Errorf(media.ErrTooLarge, "%d×%d pixels is over the limit of %d megapixels", facts.Width, facts.Height, maxPlanPixels/1_000_000)
	}
	im, err := preview.Still(ctx, src, facts, planSide)
	if err != nil {
		return nil, err
	}
	var picture bytes.Buffer
	err = jpeg.Encode(&picture, im, &jpeg.Options{Quality: planQuality})
	return picture.Bytes(), err
}

// RemovePlan leaves an event without a plan.
func (l *Library) RemovePlan(ctx context.Context, caller access.Caller, id media.EventID) error {
	if _, err := l.Organised(ctx, caller, id); err != nil {
		return err
	}
	return l.Catalog.Write(ctx, func(tx *catalog.Tx) error {
		e, err := tx.Event(ctx, id)
		if err != nil {
			return err
		}
		e.Plan = nil
		if err := tx.RemovePlan(ctx, id); err != nil {
			return err
		}
		return tx.SaveEvent(ctx, e)
	})
}

// ServePlan answers with the picture of an event's plan, or returns an error with nothing written.
func (l *Library) ServePlan(w http.ResponseWriter, r *http.Request, caller access.Caller, id media.EventID) error {
	e, err := l.Event(r.Context(), caller, id)
	if err != nil {
		return err
	} else if e.Plan == nil {
		return media.NoSuch("plan")
	}
	picture, err := l.Catalog.Plan(r.Context(), id)
	if err != nil {
		return err
	}
	mediahttp.ServeJPEG(w, r, picture, e.Plan.Picture, "no-cache")
	return nil
}
