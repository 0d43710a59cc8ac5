package hub_test

import (
	"errors"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
)

func smallSlate(t *testing.T, hue int, loudness float64) string {
	return slate{hue: hue, seconds: 4, size: "64:36", rate: 24, loudness: loudness}.write(t)
}

// withheldRead makes a phone keep its file to itself until release is called. Asked is closed when the hub wants it.
func withheldRead(t *testing.T) (change func(*hubtest.File), asked chan struct{}, release func()) {
	asked, released := make(chan struct{}), make(chan struct{})
	ask, release := sync.OnceFunc(func() { close(asked) }), sync.OnceFunc(func() { close(released) })
	return func(f *hubtest.File) {
		f.BeforeRead = func() {
			ask()
			select {
			case <-released:
			case <-t.Context().Done():
			}
		}
	}, asked, release
}

func TestACutFromSwapToWallToWithdrawal(t *testing.T) {
	t.Parallel()
	r, clip := newCuttingRoom(t), smallSlate(t, 64, 1)
	a, b := r.film("Ana", clip, 0, "9911"), r.film("Bob", smallSlate(t, 96, 0), 0, "1199")
	c, shy := r.film("Cleo", smallSlate(t, 192, 0), 0, "5555"), r.film("Shy", clip, 0, "9999")
	r.alter(shy.ID, func(_ *media.Item, g *media.Guest) { g.OffWall = true })
	r.moment.End = r.moment.Start.Add(4 * time.Second)
	id := r.make()
	cut, at := r.expect(id, "ready A:0 B:2 ♪A:0"), r.event.Cuts()+"/"+id
	if others := cut.Shots[1].Others; len(others) != 2 || others[0].Item != c.ID || math.Round(cut.Shots[1].Steadiness) != 90 {
		t.Errorf("the second shot is %+v", cut.Shots[1])
	}
	r.Join(r.event, "Guest").Get(at+"/content").Problem(http.StatusForbidden, "broadcaster")
	r.Send(http.MethodPut, at+"/shots/1", hubtest.Fields{"item": shy.ID}).Problem(http.StatusBadRequest, "item:")
	r.Send(http.MethodPut, at+"/shots/2", hubtest.Fields{"item": c.ID}).Problem(http.StatusNotFound, "shot")

	// A swap needs only the phone of the new shot, and the old one is then nothing to the cut.
	a.HangUp()
	r.Send(http.MethodPut, at+"/shots/1", hubtest.Fields{"item": c.ID}).Expect(http.StatusOK)
	r.expect(id, "ready A:0 C:2 ♪A:0")
	r.Send(http.MethodDelete, b.Path(), nil).Expect(http.StatusNoContent)
	if frames, _ := decode(t, r.save(r.content(id))); len(frames) != 4*24 || math.Abs(frames[47].hue()-64) > 6 || math.Abs(frames[48].hue()-192) > 6 {
		t.Errorf("the swap is not in the file's %d frames", len(frames))
	}

	r.Send(http.MethodPost, r.path+"/cues", hubtest.Fields{"cut": id}).Expect(http.StatusCreated)
	if cue := r.air(); cue.Name != cut.Title || cue.Out != 4 {
		t.Errorf("on air is %+v", cue)
	}
	r.Send(http.MethodPut, at+"/shots/0", hubtest.Fields{"item": c.ID}).Problem(http.StatusConflict, "cued")
	for _, page := range []string{"/desk", "/cuts", "/cuts/" + id} {
		if body := r.Get("/events/" + r.event.ID + page).Expect(http.StatusOK).Body; !strings.Contains(string(body), cut.Title) {
			t.Errorf("%s does not show the cut", page)
		}
	}

	r.Send(http.MethodPost, r.path+"/review", hubtest.Fields{"decisions": []hubtest.Fields{{"id": c.ID, "review": "hidden"}}}).Expect(http.StatusOK)
	if r.wall("").OnAir.ID != "" || !strings.Contains(r.airLog(), id+",,,0,4,,withdrawn") {
		t.Errorf("the cut is still on the wall: %s", r.airLog())
	}
	if r.content(id).Problem(http.StatusNotFound, "withdrawn"); !r.bare() {
		t.Error("its files are left")
	}
	r.Send(http.MethodPost, r.path+"/review", hubtest.Fields{"decisions": []hubtest.Fields{{"id": c.ID, "review": "approved"}}}).Expect(http.StatusOK)
	r.expect(id, "withdrawn")
	r.Send(http.MethodPost, at+"/retry", nil).Problem(http.StatusConflict, "withdrawn")
	r.Send(http.MethodPost, r.path+"/cues", hubtest.Fields{"cut": id}).Problem(http.StatusConflict, "ready")
}

func TestACutGoesWithWhatItIsMadeOf(t *testing.T) {
	t.Parallel()
	clip := smallSlate(t, 64, 0)
	for name, end := range map[string]func(r *cuttingRoom, owner hubtest.Client, it hubtest.Item) hubtest.Response{
		"deleted": func(_ *cuttingRoom, owner hubtest.Client, it hubtest.Item) hubtest.Response {
			return owner.Send(http.MethodDelete, it.Path(), nil)
		},
		"private": func(_ *cuttingRoom, owner hubtest.Client, it hubtest.Item) hubtest.Response {
			return owner.Send(http.MethodPatch, it.Path(), hubtest.Fields{"visibility": "private"})
		},
		"off the wall": func(r *cuttingRoom, owner hubtest.Client, _ hubtest.Item) hubtest.Response {
			return owner.Send(http.MethodPatch, r.path+"/me", hubtest.Fields{"off_wall": true})
		},
		"guest erased": func(r *cuttingRoom, owner hubtest.Client, _ hubtest.Item) hubtest.Response {
			return owner.Send(http.MethodDelete, r.path+"/me", nil)
		},
		"event deleted": func(r *cuttingRoom, _ hubtest.Client, _ hubtest.Item) hubtest.Response {
			return r.Send(http.MethodDelete, r.path+"?name=Cup+final", nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newCuttingRoom(t)
			hold, asked, _ := withheldRead(t)
			r.film("Ana", clip, 0, "9999", hold) // which keeps the cut in the making
			owner := r.Join(r.event, "Bob")
			it := owner.Upload(r.event, "file", clip).Expect(http.StatusCreated).Item()
			r.moment.Angles = append(r.moment.Angles, media.Angle{Item: media.ItemID(it.ID), Offset: 3 * time.Second})
			id := r.make()
			if <-asked; r.bare() {
				t.Fatal("the cut has no folder")
			}
			if got := end(r, owner, it); got.Status >= http.StatusMultipleChoices {
				t.Fatalf("status %d: %s", got.Status, got.Body)
			}
			hubtest.Eventually(t, "the cut's files are gone, with nobody asking", r.bare)
			r.content(id).Problem(http.StatusNotFound)
		})
	}
}

func TestACutDoesWithoutAPhoneThatLeaves(t *testing.T) {
	t.Parallel()
	r, clip := newCuttingRoom(t), smallSlate(t, 64, 1e-9) // a muted microphone
	r.moment.End = r.moment.Start.Add(2 * time.Second)
	hold, asked, release := withheldRead(t)
	a, id := r.film("Ana", clip, 0, "9999", hold), r.make()
	at := r.event.Cuts() + "/" + id
	<-asked
	r.content(id).Problem(http.StatusServiceUnavailable, "making")
	if again := r.make(); again != id {
		t.Error("a second click made a second cut")
	}
	if r.Send(http.MethodPost, at+"/cancel", nil).Expect(http.StatusOK); !r.bare() {
		t.Error("a cancelled cut has left files")
	}
	r.content(id).Problem(http.StatusConflict, "cancelled")

	r.Send(http.MethodPost, at+"/retry", nil).Expect(http.StatusOK)
	a.HangUp()
	r.expect(id, "failed A:0 ♪A:0")
	r.content(id).Problem(http.StatusConflict, "its phone left")
	if _, err := r.hub.CutMoments(t.Context(), r.moment); !errors.Is(err, media.ErrConflict) || !strings.Contains(err.Error(), "away") {
		t.Errorf("with every phone away: %v", err)
	}
	release()

	hold, asked, _ = withheldRead(t)
	leaves := r.film("Bob", clip, 0, "8888", hold)
	r.film("Cleo", clip, 0, "2222")
	id = r.make()
	<-asked
	leaves.HangUp()
	if cut := r.expect(id, "ready C:0"); !strings.Contains(cut.Note, "its phone left") {
		t.Errorf("the note is %q", cut.Note)
	}
}

func TestACutOfTopMomentsOutlastsARestart(t *testing.T) {
	t.Parallel()
	r := newCuttingRoom(t)
	r.moment.End = r.moment.Start.Add(2 * time.Second)
	hold, asked, release := withheldRead(t)
	a := r.film("Ana", smallSlate(t, 64, 1), 0, "9999", hold)
	earlier, empty := r.moment, media.Moment{Event: r.moment.Event}
	earlier.Rank, earlier.Start, earlier.End = 2, earlier.Start.Add(-time.Hour), earlier.End.Add(-time.Hour)
	earlier.Angles = []media.Angle{{Item: media.ItemID(a.ID), Offset: -2 * time.Second}}
	id := r.make(earlier, empty)
	<-asked
	restart := func() {
		r.stop()
		release()
		a.HangUp()
		r.start(t, strings.TrimPrefix(r.Hub, "http://"))
	}
	restart()
	r.content(id).Problem(http.StatusServiceUnavailable, "making")
	a.Connect(r.event)
	cut := r.expect(id, "ready A:0 A:2 ♪A:0 ♪A:2")
	whole := r.content(id).Expect(http.StatusOK)
	if frames, _ := decode(t, r.save(whole)); cut.Shots[0].In != 2 || math.Abs(frames[0].second()-2) > 0.05 || math.Abs(frames[48].second()) > 0.05 {
		t.Errorf("the moments are out of order: %+v", cut.Shots)
	}

	// Its pieces are enough to make the file again, with no phone.
	hubtest.Must(t, os.Remove(filepath.Join(r.data, "cuts", id, "cut.mp4")))
	restart()
	if r.expect(id, "ready A:0 A:2 ♪A:0 ♪A:2"); len(r.content(id).Body) != len(whole.Body) {
		t.Error("the file differs")
	}
}
