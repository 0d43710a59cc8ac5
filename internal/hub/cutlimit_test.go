package hub_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/cuts"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
)

// refusal checks that the room's moment cannot be cut, and why.
func (r *cuttingRoom) refusal(kind error, why string) {
	r.T.Helper()
	if _, err := r.hub.CutMoments(r.T.Context(), r.moment); !errors.Is(err, kind) || !strings.Contains(err.Error(), why) {
		r.T.Errorf("got %v, want a refusal that says %q", err, why)
	}
}

func TestAHubWithoutFFmpegSaysThatItCannotCut(t *testing.T) {
	r := newCuttingRoom(t)
	r.film("Ana", smallSlate(t, 64, 0), 0, "9999")
	t.Setenv("PATH", t.TempDir())
	r.refusal(media.ErrUnsupported, "ffmpeg")
	if body := r.Get(r.event.Cuts()).Expect(http.StatusOK).Body; !bytes.Contains(body, []byte(`"cuts":[]`)) {
		t.Errorf("a cut is left: %s", body)
	}
}

func TestCutsAreLimited(t *testing.T) {
	t.Parallel()
	r := newCuttingRoom(t)
	hold, _, _ := withheldRead(t)
	r.film("Ana", smallSlate(t, 64, 0), 0, "9999", hold)
	var paths []string
	for i := range cuts.MaxCuts {
		paths = append(paths, r.event.Cuts()+"/"+r.make())
		if r.moment.ID = media.MomentID(fmt.Sprint(i)); i+1 == cuts.MaxMaking {
			r.refusal(media.ErrConflict, "being made already")
		}
		if i+1 >= cuts.MaxMaking {
			r.Send(http.MethodPost, paths[i]+"/cancel", nil).Expect(http.StatusOK)
		}
	}
	r.refusal(media.ErrConflict, "delete one first")
	r.Send(http.MethodDelete, paths[cuts.MaxCuts-1], nil).Expect(http.StatusNoContent)
	r.make()
	r.Send(http.MethodPost, paths[cuts.MaxMaking]+"/retry", nil).Problem(http.StatusConflict, "being made already")
}

func TestANewNameIsCreditedWhenTheBroadcasterAsks(t *testing.T) {
	t.Parallel()
	r := newCuttingRoom(t)
	r.moment.End = r.moment.Start.Add(2 * time.Second)
	// It is large, so that the hub has only a part of it once its phone has gone.
	clip := slate{hue: 64, seconds: 10, size: "64:36", rate: 10, loudness: 1, options: []string{"-b:v", "3M", "-maxrate", "3M", "-bufsize", "300k", "-x264-params", "filler=1"}}
	a, id := r.film("Ana Maria Lopez", clip.write(t), 0, "9999999999"), r.make()
	retry := r.event.Cuts() + "/" + id + "/retry"
	credit := func(old bool) int {
		t.Helper()
		if r.expect(id, "ready A:0 ♪A:0").OldCredits != old {
			t.Errorf("old_credits is not %v", old)
		}
		frames, _ := decode(t, r.save(r.content(id)))
		return frames[0].credit()
	}
	long := credit(false)
	r.Send(http.MethodPost, retry, nil).Problem(http.StatusConflict, "up to date")

	r.alter(a.ID, func(_ *media.Item, g *media.Guest) { g.Name = "Ana" })
	if credit(true) != long {
		t.Error("a guest changed the cut")
	}
	r.Send(http.MethodPost, retry, nil).Expect(http.StatusOK)
	if short := credit(false); short == 0 || short >= long {
		t.Errorf("the credit has %d pixels, and had %d", short, long)
	}

	// With the clip out of reach, trying would only spoil the cut.
	a.HangUp()
	r.Await(a.Item, "away", func(it hubtest.Item) bool { return !it.Available })
	r.alter(a.ID, func(_ *media.Item, g *media.Guest) { g.Name = "A. Lopez" })
	r.Send(http.MethodPost, retry, nil).Problem(http.StatusConflict, "away")
	r.content(id).Expect(http.StatusOK)
}
