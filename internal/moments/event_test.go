package moments

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

var kickOff = time.Date(2026, 6, 1, 18, 0, 0, 0, time.UTC)

func newEvent() *event { return &event{store: new(store), byID: map[media.ItemID]*clip{}} }

func video(number, guest int, start, length time.Duration) media.Item {
	it := media.Item{ID: media.ItemID(fmt.Sprint(number)), Number: int64(number), State: media.Live}
	it.Owner, it.Visibility = media.GuestID(fmt.Sprint(guest)), media.VisibleToEvent
	it.Kind, it.Start, it.Duration, it.TimeSource = media.Video, kickOff.Add(start), length, media.TimeTag
	return it
}

func (e *event) sightings() (found []sighting) {
	e.view, found = e.survey()
	return found
}

func TestMomentsKeptCurrentAreThoseFoundAfreshInWhatIsOpen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e, items, lags := newEvent(), map[int]media.Item{}, map[[2]int]time.Duration{}
		seconds := func(t *rapid.T, least, most int) time.Duration {
			return time.Duration(rapid.IntRange(least, most).Draw(t, "seconds")) * time.Second
		}
		change := func(do func(*rapid.T, *media.Item)) func(*rapid.T) {
			return func(t *rapid.T) {
				n := rapid.IntRange(0, 11).Draw(t, "item")
				it, known := items[n]
				if !known {
					it = video(n, n%4, seconds(t, 0, 250), seconds(t, 1, 60))
				}
				do(t, &it)
				items[n] = it
				e.update(it, true)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"show":   change(func(_ *rapid.T, it *media.Item) { it.Review = media.Approved }),
			"hide":   change(func(_ *rapid.T, it *media.Item) { it.Review = media.Hidden }),
			"delete": change(func(_ *rapid.T, it *media.Item) { it.State = media.Deleted }),
			"rate": change(func(t *rapid.T, it *media.Item) {
				it.Rating = media.Rating{Source: media.Picture, Quality: rapid.Float64Range(0, 100).Draw(t, "quality")}
			}),
			"match": func(t *rapid.T) {
				pair := [2]int{rapid.IntRange(0, 5).Draw(t, "a"), rapid.IntRange(6, 11).Draw(t, "b")}
				a, b := e.byID[items[pair[0]].ID], e.byID[items[pair[1]].ID]
				if a != nil && b != nil && !a.linked(b) {
					lags[pair] = b.start().Sub(a.start()) + seconds(t, -20, 20)
					e.link(a, b, lags[pair])
				}
			},
			"": func(t *rapid.T) {
				fresh := newEvent()
				for _, n := range slices.Sorted(maps.Keys(items)) {
					if items[n].Review != media.Hidden {
						fresh.update(items[n], true)
					}
				}
				for pair, lag := range lags {
					if a := fresh.byID[items[pair[0]].ID]; a != nil {
						fresh.link(a, fresh.byID[items[pair[1]].ID], lag)
					}
				}
				if got, want := e.sightings(), fresh.sightings(); !reflect.DeepEqual(got, want) {
					t.Fatalf("got %+v, want %+v", got, want)
				}
			},
		})
	})
}

func TestOnlyTheRunThatChangedIsSolvedAgain(t *testing.T) {
	e := newEvent()
	for n := range 6 {
		e.update(video(n, n, time.Duration(n/2)*time.Hour, time.Minute), true)
	}
	e.sightings()
	e.update(video(6, 6, time.Hour, time.Minute), true)
	if v, changed := e.cutIntoRuns(); len(v.runs) != 3 || len(changed) != 1 {
		t.Errorf("%d runs of %d", len(changed), len(v.runs))
	}
}

func TestFilesThatCameTogetherWithNoTimeOfTheirOwnAreAMomentOnlyIfTheyMatch(t *testing.T) {
	e := newEvent()
	for n := range 2 {
		it := video(n, n, 0, time.Minute)
		it.TimeSource = media.TimeUpload
		e.update(it, true)
	}
	before := len(e.sightings())
	e.link(e.byID["0"], e.byID["1"], time.Second)
	if after := len(e.sightings()); before != 0 || after != 1 {
		t.Errorf("%d moments before they matched, and %d after", before, after)
	}
}

func TestALargeEventStrikesOutWhatIsWithdrawnWithoutBeingSolved(t *testing.T) {
	e := newEvent()
	for n := range fewClips + 4 { // two guests at kick-off, and three an hour later
		start, guest := time.Hour, n%3
		if n < 2 {
			start = 0
		}
		e.update(video(n, guest, start, time.Minute), true)
	}
	e.update(video(9000, 3, time.Hour, time.Minute), true)
	found := e.sightings()
	e.view.moments, e.view.ids, _ = reconcile("match", found, nil)
	before := e.view
	for n, state := range map[int]media.ItemState{0: media.Deleted, 9000: media.Live} {
		it := video(n, 3, time.Hour, time.Minute)
		it.State, it.Visibility = state, media.Private
		e.update(it, true)
	}
	v, ok := e.struckView()
	if !ok || len(v.moments) != 1 || len(before.moments) != 2 || before.moments[1].Guests != 4 {
		t.Fatalf("%d moments of %d are left, and struck is %v", len(v.moments), len(before.moments), ok)
	}
	m, _, err := v.find(before.moments[1].ID)
	if err != nil || m.Guests != 3 || m.Rank != 1 || len(m.Angles) != fewClips+2 || slices.ContainsFunc(m.Angles, func(a media.Angle) bool { return a.Item == "9000" }) {
		t.Errorf("%d guests, rank %d, %d angles, %v", m.Guests, m.Rank, len(m.Angles), err)
	}
}

// The worst case: four hours in which the filming never pauses, so that every change solves it all.
func BenchmarkSurvey(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n, "-clips"), func(b *testing.B) {
			e, random := newEvent(), rand.New(rand.NewPCG(1, 2))
			for i := range n {
				e.update(video(i, random.IntN(n/5), 4*time.Hour/time.Duration(n)*time.Duration(i), 20*time.Second), true)
				for j := i - 1; j >= max(i-12, 0); j-- {
					e.link(e.byStart[j], e.byStart[i], e.byStart[i].start().Sub(e.byStart[j].start()))
				}
			}
			for b.Loop() {
				e.survey()
			}
		})
	}
}

func TestOneGuestsFloodDoesNotKeepOthersWaiting(t *testing.T) {
	e := newEvent()
	for n := range 1000 {
		e.update(video(n, 0, 0, time.Minute), true)
	}
	e.update(video(1000, 1, 0, time.Minute), true)
	batch := e.takeWaiting()
	if !slices.Contains(batch, e.byID["1000"]) {
		t.Error("the other guest's clip is not in the first batch")
	}
	taken := 0
	for ; len(batch) > 0; batch = e.takeWaiting() {
		taken += len(batch)
	}
	if taken != 1001 {
		t.Errorf("%d clips were taken", taken)
	}
}

func TestChanceOverlapsDoNotFillTheUplink(t *testing.T) {
	for _, c := range []struct{ crowds, pairs, clips, want int }{{0, 3, 6, 3}, {2, 30, 70, 10}, {12, 30, 200, 20}, {25, 30, 200, 25}} {
		var moments []media.Moment
		for i := range c.crowds + c.pairs {
			m := media.Moment{Rank: i + 1, Guests: 2, Angles: []media.Angle{{Item: media.ItemID(fmt.Sprint(i))}}}
			if i < c.crowds {
				m.Guests = 3
			}
			moments = append(moments, m)
		}
		if got := len(bestAngles(moments, c.clips)); got != c.want {
			t.Errorf("%+v: %d angles are featured", c, got)
		}
	}
}
