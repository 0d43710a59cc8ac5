package web

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

// clipAt returns an aligned video that can be had, with its times in seconds.
func clipAt(id string, offset, length float64) angle {
	a := angle{Offset: time.Duration(offset * float64(time.Second)), Aligned: true}
	a.ID, a.State, a.Available = media.ItemID(id), media.Live, true
	a.Kind, a.Duration = media.Video, time.Duration(length*float64(time.Second))
	return a
}

func TestAnAxisKeepsEveryAngleInsideAndItsMomentLarge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		length := rapid.Float64Range(6, 40_000).Draw(t, "length")
		a := clipAt("a", rapid.Float64Range(-4000, length-1).Draw(t, "offset"), 0)
		a.Duration = max(-a.Offset, 0) + time.Duration(rapid.Int64Range(1e9, 4e12).Draw(t, "overlap"))
		a.Rating.Curve = make([]byte, rapid.IntRange(0, 50).Draw(t, "measured"))
		x := newAxis(time.Duration(length*float64(time.Second)), []angle{a})
		if bar := x.lay(a, 1).extent; bar.Left < 0 || bar.Width < 0 || bar.Left+bar.Width > 100.01 || x.Moment.Width < 49.9 {
			t.Errorf("the clip is at %+v and the moment at %+v", bar, x.Moment)
		}
		if n := len(x.Ticks); n < 1 || n > maxTicks {
			t.Errorf("%d ticks", n)
		}
	})
}

func TestAnglesLieWhereTheyWereShot(t *testing.T) {
	angles := []angle{clipAt("early", -5, 10), clipAt("late", 5, 10), clipAt("endless", -600, 3600)}
	x := newAxis(10*time.Second, angles)
	for i, want := range []extent{{0, 50}, {50, 50}, {0, 100}} {
		if got := x.lay(angles[i], 1).extent; got != want {
			t.Errorf("%s lies at %+v, want %+v", angles[i].ID, got, want)
		}
	}
	if url, _ := opening(angles); url != "/items/early?t=5&together" {
		t.Errorf("the moment opens at %q", url)
	}
}

func TestEveryInstantIsOfferedItsBestAngles(t *testing.T) {
	away, undated := clipAt("away", 20, 5), clipAt("undated", 30, 5)
	away.Available, undated.Aligned, undated.TimeSource = false, false, media.TimeUpload
	angles, want := []angle{away, undated, clipAt("before", -9, 9), clipAt("after", 60, 9)}, []media.ItemID{}
	for i := range 200 {
		angles = append(angles, clipAt(fmt.Sprint(i), -1, 10))
		if i < anglesAtOnce {
			want = append(want, media.ItemID(fmt.Sprint(i)))
		}
	}
	var got []media.ItemID
	for _, a := range worthOffering(clipAt("own", 0, 60).item, append(angles, clipAt("worst", 50, 30))) {
		got = append(got, a.ID)
	}
	if want = append(want, "worst", "away"); !slices.Equal(got, want) {
		t.Errorf("offered %v, want %v", got, want)
	}
}
