package hubtest

import (
	"encoding/binary"
	"math"
	"net/http"
)

// Cut is a cut as the API gives it.
type Cut struct {
	ID, Title, State, Note string
	Progress, Duration     float64
	Shots, Sound           []Shot
	OldCredits             bool `json:"old_credits"`
}

// Shot is one of a cut's.
type Shot struct {
	Item, Guest             string
	At, In, Out, Steadiness float64
	Aligned                 bool
	Others                  []Shot
}

// Cuts returns the path of an event's cuts.
func (e Event) Cuts() string { return "/api/v1/events/" + e.ID + "/cuts" }

// Cut returns one of an event's cuts.
func (c Client) Cut(e Event, id string) (cut Cut) {
	c.T.Helper()
	c.Get(e.Cuts() + "/" + id).Expect(http.StatusOK).Decode(&cut)
	return cut
}

// AwaitCut waits until a cut is no longer being made, and returns it.
func (c Client) AwaitCut(e Event, id string) (cut Cut) {
	c.T.Helper()
	for cut = c.Cut(e, id); cut.State == "making"; {
		was := cut.Progress
		Eventually(c.T, "the cut gets further", func() bool {
			cut = c.Cut(e, id)
			return cut.State != "making" || cut.Progress > was
		})
	}
	return cut
}

// Curved returns a quality job's map that rates each second of a clip as the test says.
func Curved(curve ...byte) func() ([]byte, error) {
	const byAccelerometer, whole = 2, 50
	return func() ([]byte, error) {
		return append(binary.BigEndian.AppendUint64([]byte{byAccelerometer}, math.Float64bits(whole)), curve...), nil
	}
}
