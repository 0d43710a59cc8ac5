package moment

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

func span(start, end int) Span {
	return Span{time.Duration(start) * time.Second, time.Duration(end) * time.Second}
}

// parse reads videos such as "a0-20", which guest a shot from second 0 to second 20.
func parse(text string) (clips []Clip) {
	for field := range strings.FieldsSeq(text) {
		var start, end int
		_, _ = fmt.Sscanf(field[1:], "%d-%d", &start, &end)
		clips = append(clips, Clip{Span: span(start, end), Guest: media.GuestID(field[:1]), Kind: media.Video})
	}
	return clips
}

func TestFind(t *testing.T) {
	for name, c := range map[string]struct{ clips, want string }{
		"nothing":               {"", ""},
		"one clip alone":        {"a0-20", ""},
		"one guest's burst":     {"a0-20 a5-25 a6-30", ""},
		"one after another":     {"a0-20 b20-40", ""},
		"two guests":            {"a0-20 b5-30", "5-20/2"},
		"a ragged crowd":        {"a0-20 b2-22 c4-24 d6-26 e8-28 f10-30", "4-26/6"},
		"one long clip":         {"t0-900 a100-120 b500-520 c505-530", "100-120/2 500-530/3"},
		"two long clips":        {"t0-900 u0-900 a100-120 b500-520", "100-120/3 500-520/3"},
		"a dance and a glance":  {"a0-300 b0-300 c0-300 d0-300 e0-300 f150-160", "0-300/6"},
		"a straggler after":     {"a0-20 b0-20 c0-20 d0-20 e0-20 f0-40 g18-40", "0-20/7"},
		"two goals in a minute": {"a0-15 b0-15 c0-15 d0-40 e0-40 a25-40 b25-40", "0-15/5 25-40/4"},
	} {
		var got []string
		for _, m := range Find(parse(c.clips)) {
			got = append(got, fmt.Sprintf("%.0f-%.0f/%d", m.Start.Seconds(), m.End.Seconds(), len(m.Angles)))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestMomentsAreApartAndHaveSeveralGuestsThroughout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		clips := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Clip {
			start := rapid.IntRange(-100, 200).Draw(t, "start")
			return Clip{Span: span(start, start+rapid.IntRange(0, 150).Draw(t, "length")), Guest: rapid.SampledFrom([]media.GuestID{"a", "b", "c", "d", "e", "f"}).Draw(t, "guest")}
		}), 0, 30).Draw(t, "clips")
		moments, covered := Find(clips), false
		for second := -100; second < 350; second++ {
			guests, within := map[media.GuestID]bool{}, 0
			for _, c := range clips {
				if c.Overlap(span(second, second+1)) > 0 {
					guests[c.Guest] = true
				}
			}
			for _, m := range moments {
				if m.Overlap(span(second, second+1)) > 0 {
					within++
				}
			}
			if covered = covered || len(guests) > 1; within > 1 || within == 1 && len(guests) < 2 {
				t.Fatalf("second %d has %d guests and is in %d moments", second, len(guests), within)
			}
		}
		if covered != (len(moments) > 0) {
			t.Fatalf("%d moments, and guests filmed at once: %t", len(moments), covered)
		}
	})
}

func TestAnglesAreRankedOverTheMomentAlone(t *testing.T) {
	clips := parse("a10-14 b10-14 c10-14 d8-14 e10-14 f10-12 g10-14 h10-14")
	for i, quality := range []float64{0, 99, 70, 30, 80, 95, 98, 97} {
		clips[i].Group, clips[i].Rating = 1, media.Rating{Source: media.Picture, Quality: quality}
	}
	clips[0].Kind, clips[1].Group, clips[6].Group, clips[7].Group = media.Audio, 0, 2, 2
	clips[3].Rating.Curve = []byte{0, 0, 90, 90, 90, 90} // steady once it matters
	var got string
	for _, a := range Find(clips)[0].Angles {
		got += string(clips[a.Clip].Guest) + map[bool]string{false: "?"}[a.Aligned]
	}
	if want := "decfb?g?h?a"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRankingPutsTheLargestCrowdFirst(t *testing.T) {
	moments := Find(parse("a0-9 b0-9 a100-109 b100-109 c100-109 a200-209 b200-204 c204-209"))
	if got := Ranking(moments); !reflect.DeepEqual(got, []int{1, 2, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestRecognise(t *testing.T) {
	for name, c := range map[string]struct {
		now, known string
		want       [][]int
	}{
		"new":                   {"-0-10", "", [][]int{nil}},
		"grown":                 {"-0-30", "-5-10", [][]int{{0}}},
		"merged":                {"-0-30", "-20-30 -0-10", [][]int{{0, 1}}},
		"split":                 {"-0-5 -10-30", "-0-30", [][]int{nil, {0}}},
		"moved by its clocks":   {"-12-15", "-5-8", [][]int{{0}}},
		"gone, beside another":  {"-12-15", "-5-8 -12-15", [][]int{{1}}},
		"gone, and one far off": {"-50-60", "-5-8", [][]int{nil}},
	} {
		var moments []Moment
		var known []Span
		for _, clip := range parse(c.now) {
			moments = append(moments, Moment{Span: clip.Span})
		}
		for _, clip := range parse(c.known) {
			known = append(known, clip.Span)
		}
		if got := Recognise(moments, known); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
