package broadcast

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/pack"
)

// Airing is a cue that went on the wall.
type Airing struct {
	media.Cue
	GuestName string
	// Name is that of the item's file, or the cut's title. It is empty once that may not be shown.
	Name string
}

// Whole is the limit that asks for all of an air log.
const Whole = -1

// AirLog returns the last cues that went on the wall, the latest first.
func (s Show) AirLog(ctx context.Context, limit int) ([]Airing, error) {
	if _, err := s.look(ctx); err != nil { // which ends what is overdue
		return nil, err
	}
	cues, err := s.shows.catalog.AiredCues(ctx, s.Event.ID, limit)
	log := make([]Airing, len(cues))
	for i, cue := range cues {
		if cue.Cut != "" {
			offer, _, err := s.cutOffer(ctx, s.shows.catalog, cue.Cut)
			if err != nil {
				return nil, err
			}
			log[i] = Airing{Cue: cue, Name: offer.Title}
			continue
		}
		owner, err := s.shows.catalog.Guest(ctx, cue.Guest)
		if err != nil {
			return nil, err
		}
		it, _, err := s.item(ctx, s.shows.catalog, cue.Item)
		if err != nil {
			return nil, err
		}
		log[i] = Airing{cue, owner.Name, it.Name}
	}
	return log, err
}

// WriteCSV writes an air log, the earliest first, with times in the event's zone.
func (s Show) WriteCSV(w io.Writer, log []Airing) error {
	seconds := func(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) }
	out := pack.NewCSV(w, "began", "item", "name", "guest", "in", "out", "played", "outcome", "auto")
	for _, a := range slices.Backward(log) {
		played := ""
		if a.Played != nil {
			played = seconds(*a.Played)
		}
		out.Row(a.Began.In(s.Event.Location()).Format(time.RFC3339), cmp.Or(string(a.Item), string(a.Cut)), a.Name, a.GuestName,
			seconds(a.In), seconds(a.Out), played, string(a.Outcome), strconv.FormatBool(a.Auto))
	}
	return out.Close()
}
