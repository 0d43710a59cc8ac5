package hub_test

import (
	"math"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/montage/sound"
	"hyraxtube/internal/montage/sound/soundtest"
)

// terrace is an event whose guests all hear one crowd, from kick-off on.
type terrace struct {
	hubtest.Client // the organiser
	event          hubtest.Event
	crowd          []float32
}

func newTerrace(t *testing.T, config hub.Config) (_ *terrace, stop func()) {
	organiser, stop := hubtest.Start(t, config)
	return &terrace{organiser, organiser.CreateEvent(nil), soundtest.Tuning[0].Play(1, 20)}, stop
}

func afterKickOff(seconds int) time.Time { return kickOff.Add(time.Duration(seconds) * time.Second) }

// take returns the crowd from one second to another, by a clock that is so many seconds fast.
func (r *terrace) take(from, to, fast int) soundtest.Take {
	return soundtest.Take{Clock: time.Duration(from+fast) * time.Second, Samples: r.crowd[from*sound.Rate : to*sound.Rate]}
}

// publish has a new guest's phone publish a file, and returns that guest.
func (r *terrace) publish(f *hubtest.File) (hubtest.Client, hubtest.Item) {
	phone, owner := hubtest.NewPhone(r.T), r.Join(r.event, "Row "+f.Name)
	phone.Publish(f)
	phone.Connect(linkOf(owner, r.event))
	return owner, owner.Find(r.event, f.Name)
}

func (r *terrace) film(name string, take soundtest.Take) (hubtest.Client, hubtest.Item) {
	return r.publish(hubtest.HeardClip(name, kickOff.Add(take.Clock), take.Length(), take.Signature()))
}

func (r *terrace) filmSilently(name string, from, to int) (hubtest.Client, hubtest.Item) {
	return r.publish(hubtest.HeardClip(name, afterKickOff(from), time.Duration(to-from)*time.Second, nil))
}

// awaitMoments waits until the moments have so many angles each.
func (r *terrace) awaitMoments(clips ...int) (moments []hubtest.Moment) {
	r.T.Helper()
	hubtest.Eventually(r.T, "the moments are as they should be", func() bool {
		moments = r.Moments(r.event)
		return slices.EqualFunc(moments, clips, func(m hubtest.Moment, n int) bool { return m.Clips == n })
	})
	return moments
}

func awaitAligned(c hubtest.Client, it hubtest.Item, name string, offset float64) {
	c.T.Helper()
	hubtest.Eventually(c.T, name+" is aligned with "+it.Name, func() bool { return c.Angles(it)[name].Aligned })
	if got := c.Angles(it)[name].Offset; math.Abs(got-offset) > 0.04 {
		c.T.Errorf("%s starts %v s after %s, want %v", name, got, it.Name, offset)
	}
}

func TestUploadsAlignThoughTheirClocksDoNotEvenOverlap(t *testing.T) {
	r, _ := newTerrace(t, hub.Config{})
	guest := r.Join(r.event, "Row F")
	upload := func(path string) hubtest.Item {
		return guest.Upload(r.event, "file", path).Expect(http.StatusCreated).Item()
	}
	first := upload(r.take(0, 6, -10).Write(t, "first", soundtest.Codecs[0], kickOff))
	if got := guest.Get(first.Path() + "/angles").Expect(http.StatusOK); !strings.Contains(string(got.Body), `"angles":[]`) {
		t.Errorf("a clip alone: %s", got.Body)
	}
	second := upload(r.take(2, 8, +10).Write(t, "second", soundtest.Codecs[1], kickOff))
	upload(mediatest.Clip{Name: "hum.mp4", Start: afterKickOff(-7), Seconds: 1}.Write(t))

	awaitAligned(guest, first, "second.m4a", 2)
	awaitAligned(guest, second, "first.mp4", -2)
	if got := guest.Angles(first)["hum.mp4"]; got.Aligned || got.Offset != 3 {
		t.Errorf("a clip that does not match: %+v", got)
	}
	if got := guest.Moments(r.event); len(got) != 0 {
		t.Errorf("one guest made moments: %+v", got)
	}
}

func TestWhatIsWithdrawnLeavesNoTraceInMomentsOrOffsets(t *testing.T) {
	r, _ := newTerrace(t, hub.Config{})
	// Only the bridge shares any sound with the other two.
	guest, early := r.film("early", r.take(0, 6, +3))
	_, late := r.film("late", r.take(7, 13, -2))
	owner, bridge := r.film("bridge", r.take(2, 11, 0))
	awaitAligned(guest, early, "late", 7)
	r.awaitMoments(2, 2)

	owner.Send(http.MethodPatch, bridge.Path(), hubtest.Fields{"visibility": "private"}).Expect(http.StatusOK)
	for _, c := range []hubtest.Client{guest, r.Client} {
		if got := c.Angles(early); len(got) != 1 || got["late"].Aligned || got["late"].Offset != 2 {
			t.Errorf("angles: %+v", got)
		}
		if got := c.Moments(r.event); len(got) != 1 || got[0].Guests != 2 || !got[0].Start.Equal(late.Start) {
			t.Errorf("moments: %+v", got)
		}
	}
	awaitAligned(owner, bridge, "late", 5)

	owner.Send(http.MethodPatch, bridge.Path(), hubtest.Fields{"visibility": "event"}).Expect(http.StatusOK)
	gone := r.awaitMoments(2, 2)[0]
	owner.Send(http.MethodDelete, bridge.Path(), nil).Expect(http.StatusNoContent)
	guest.Send(http.MethodDelete, early.Path(), nil).Expect(http.StatusNoContent)
	guest.Get(gone.Path()).Problem(http.StatusNotFound)
}

func TestAMomentKeepsItsIdAndNameAsItGrowsMergesAndIsRestarted(t *testing.T) {
	config := hub.Config{Data: t.TempDir()}
	r, stop := newTerrace(t, config)
	r.filmSilently("long", 0, 30)
	_, a := r.film("a", r.take(0, 8, 0))
	older := r.awaitMoments(2)[0]
	r.filmSilently("b", 14, 24)
	newer := r.awaitMoments(2, 2)[1]
	r.Send(http.MethodPatch, newer.Path(), hubtest.Fields{"name": strings.Repeat("x", 81)}).Problem(http.StatusBadRequest, "name")
	r.Send(http.MethodPatch, newer.Path(), hubtest.Fields{"name": " <The goal> "}).Expect(http.StatusOK)

	r.film("c", r.take(4, 18, +2))
	awaitAligned(r.Client, a, "c", 4)
	check := func() {
		t.Helper()
		r.awaitMoments(4)
		if got := r.Moment(newer); got.ID != older.ID || got.Name != "<The goal>" || got.Guests != 4 || got.Rank != 1 || got.Best != got.Angles[0].ID {
			t.Errorf("got %+v", got)
		}
	}
	check()
	stop()
	r.Client, _ = hubtest.Start(t, config)
	if !r.Angles(a)["c"].Aligned {
		t.Error("the restart lost the alignment")
	}
	check()

	r.Send(http.MethodPatch, older.Path(), hubtest.Fields{"name": ""}).Expect(http.StatusOK)
	if got := r.Moments(r.event)[0].Name; got != "" {
		t.Errorf("it is still called %q", got)
	}
}

func TestClipsUnderReviewAreInNoMomentUntilApproved(t *testing.T) {
	r, _ := newTerrace(t, hub.Config{})
	r.Send(http.MethodPatch, "/api/v1/events/"+r.event.ID, hubtest.Fields{"reviewed": true}).Expect(http.StatusOK)
	// An approval needs a real file, of which the hub makes its own preview.
	film := func(name string, take soundtest.Take) (hubtest.Client, hubtest.Item) {
		f := hubtest.ReadFile(t, take.Write(t, name, soundtest.Codecs[0], kickOff))
		f.Name, f.Summaries = name, map[string][]byte{jobs.Sound: take.Signature()}
		return r.publish(f)
	}
	guest, a := film("a", r.take(0, 6, 0))
	_, b := film("b", r.take(1, 7, +9))
	awaitAligned(r.Client, a, "b", 1)
	if moments, angles := r.Moments(r.event), guest.Angles(a); len(moments)+len(angles) != 0 {
		t.Errorf("got %+v and %+v", moments, angles)
	}
	review := scene{organiser: r.Client, event: r.event}
	if refused := review.decide(verdict(a, "approved"), verdict(b, "approved")).Refused; len(refused) > 0 {
		t.Fatal(refused)
	}
	if got := guest.Moment(r.awaitMoments(2)[0]); !got.Angles[0].Aligned || !got.Angles[1].Aligned {
		t.Errorf("got %+v", got)
	}
}

func TestAnImpossibleSignatureLeavesAClipUnaligned(t *testing.T) {
	r, _ := newTerrace(t, hub.Config{})
	guest, a := r.film("a", r.take(0, 6, 0))
	r.publish(hubtest.HeardClip("overlong", afterKickOff(1), 3*time.Second, r.take(2, 12, 0).Signature()))
	r.publish(hubtest.HeardClip("garbled", afterKickOff(1), 3*time.Second, []byte("garbled")))
	r.film("b", r.take(1, 7, -4))
	awaitAligned(guest, a, "b", 1)
	for _, name := range []string{"overlong", "garbled"} {
		if got := guest.Angles(a)[name]; got.Aligned || got.Offset != 1 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestTheClipOfAPhoneWithoutFFmpegAlignsOnceTheHubHasIt(t *testing.T) {
	r, _ := newTerrace(t, hub.Config{})
	guest, a := r.film("a", r.take(0, 6, 0))
	_, b := r.publish(hubtest.ReadFile(t, r.take(2, 8, +3).Write(t, "b", soundtest.Codecs[1], kickOff)))
	if got := guest.Angles(a)[b.Name]; b.OnServer() || got.Aligned || got.Offset != 5 {
		t.Errorf("while it is on %s: %+v", b.Racks(), got)
	}
	guest.Send(http.MethodPost, b.Path()+"/want", nil).Expect(http.StatusNoContent)
	awaitAligned(guest, a, b.Name, 2)
}

func TestTheBestAngleOfAMomentGainsAServerCopy(t *testing.T) {
	if os.Getenv("HYRAX_SOAK") == "" {
		t.Skip("a best angle takes 20 s to settle; set HYRAX_SOAK=1")
	}
	r, _ := newTerrace(t, hub.Config{})
	film := func(name string, take soundtest.Take, codec soundtest.Codec) hubtest.Item {
		f := hubtest.ReadFile(t, take.Write(t, name, codec, kickOff))
		f.Summaries = map[string][]byte{jobs.Sound: take.Signature()}
		_, it := r.publish(f)
		return it
	}
	others := []hubtest.Item{film("a", r.take(0, 6, 0), soundtest.Codecs[1]), film("b", r.take(1, 7, 0), soundtest.Codecs[1])}
	video := film("video", r.take(1, 6, +2), soundtest.Codecs[0])
	r.Await(video, "it has a server copy", hubtest.Item.OnServer)
	for _, it := range others {
		if got := r.Get(it.Path()).Item(); got.OnServer() {
			t.Errorf("%s was copied too", got.Name)
		}
	}
}
