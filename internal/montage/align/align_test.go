package align

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
	"hyraxtube/internal/montage/sound"
)

const s = time.Second

// clipsOf returns a clip of 20 s for each letter, which names its guest. Their clocks all say 0.
func clipsOf(guests string) (clips []Clip) {
	for _, guest := range guests {
		clips = append(clips, Clip{Guest: media.GuestID(guest), Length: 20 * s})
	}
	return clips
}

func TestSolve(t *testing.T) {
	for name, c := range map[string]struct {
		guests string
		links  []Link
		want   map[int]time.Duration // offsets from clip 1
	}{
		"a pair":           {"ab", []Link{{0, 1, 3 * s}}, map[int]time.Duration{0: -3 * s}},
		"one guest's pair": {"aa", []Link{{0, 1, 24 * s}}, map[int]time.Duration{0: -24 * s}},
		"a chain":          {"abc", []Link{{0, 1, 3 * s}, {2, 1, -4 * s}}, map[int]time.Duration{0: -3 * s, 2: 4 * s}},
		"a link a bar out, among the first": {"abcd",
			[]Link{{0, 1, 3 * s}, {0, 2, 2 * s}, {0, 3, 3 * s}, {1, 2, s}, {1, 3, 2 * s}, {2, 3, s}},
			map[int]time.Duration{0: -s, 2: s, 3: 2 * s}},
		"an edited clip that came first": {"xabc",
			[]Link{{0, 1, s}, {0, 2, 7 * s}, {0, 3, 12 * s}, {1, 2, s}, {1, 3, 2 * s}, {2, 3, s}},
			map[int]time.Duration{2: s, 3: 2 * s}},
		"many forgeries against one true link": {"abxxx",
			[]Link{{0, 1, s}, {0, 2, 0}, {0, 3, 0}, {0, 4, 0}, {2, 1, 9 * s}, {3, 1, 9 * s}, {4, 1, 9 * s}, {2, 3, 0}, {3, 4, 0}},
			map[int]time.Duration{0: -s}},
	} {
		places := Solve(clipsOf(c.guests), c.links)
		for i, want := range c.want {
			if got := places[i].Start - places[1].Start; got != want || places[i].Group != places[1].Group || places[i].Group == 0 {
				t.Errorf("%s: clip %d is at %v, want %v: %v", name, i, got, want, places)
			}
		}
	}
}

func TestAGroupLiesWhereItsMiddleGuestSaysAndALoneClipKeepsItsClock(t *testing.T) {
	clips := clipsOf("abxxxz")
	for i, clock := range []time.Duration{1, 2, 20, 20, 20, 7} {
		clips[i].Clock = clock * s
	}
	got := Solve(clips, []Link{{0, 1, 0}, {0, 2, 0}, {0, 3, 0}, {0, 4, 0}})
	if want := append(slices.Repeat([]Place{{2 * s, 1}}, 5), Place{7 * s, 0}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOneGuestsChainCannotCarryOthersFarFromTheirClocks(t *testing.T) {
	got := Solve(clipsOf("abxxxxcd"), []Link{{0, 1, 0}, {6, 7, s}, {1, 2, 0}, {2, 3, 20 * s}, {3, 4, 20 * s}, {4, 5, 20 * s}, {5, 6, 0}})
	if got[6].Group == got[0].Group || got[7].Start-got[6].Start != s || got[6].Start.Abs() > Slack {
		t.Errorf("got %v", got)
	}
}

func TestNothingThatALaterGuestClaimsMovesClipsThatMatchedEachOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seconds := func(most int) time.Duration { return time.Duration(rapid.IntRange(-most, most).Draw(t, "seconds")) * s }
		honest := rapid.IntRange(2, 12).Draw(t, "honest")
		var clips []Clip
		var links []Link
		var truth []time.Duration
		for i := range honest + rapid.IntRange(0, 8).Draw(t, "forged") {
			truth = append(truth, seconds(15))
			clips = append(clips, Clip{Guest: media.GuestID(fmt.Sprint(min(i, honest))), Clock: truth[i] + seconds(10), Length: 40 * s})
			if i == 0 {
				continue
			}
			for _, j := range rapid.SliceOfNDistinct(rapid.IntRange(0, i-1), 1, i, rapid.ID).Draw(t, "partners") {
				lag := truth[j] - truth[i]
				if i >= honest {
					lag = clips[j].Clock - clips[i].Clock + seconds(25)
				}
				links = append(links, Link{i, j, lag})
			}
		}
		places := Solve(clips, links)
		for i := range honest {
			if places[i].Group != places[0].Group || places[i].Start-places[0].Start != truth[i]-truth[0] {
				t.Fatalf("clip %d: got %v, and the truth is %v", i, places, truth)
			}
		}
	})
}

func TestPartners(t *testing.T) {
	var candidates []Candidate
	for range 500 {
		candidates = append(candidates, Candidate{Clip: Clip{Guest: "flood", Length: 20 * s}})
	}
	for i := range 10 {
		candidates = append(candidates, Candidate{Clip{media.GuestID(fmt.Sprint(i)), 15 * s, 20 * s}, 9})
	}
	candidates = append(candidates, Candidate{Clip: Clip{"slow clock", -40 * s, 20 * s}}, Candidate{Clip: Clip{"far", 50 * s, 20 * s}})
	got := slices.Sorted(slices.Values(Partners(Clip{Guest: "new", Length: 20 * s}, candidates)))
	if want := []int{500, 501, 502, 503, 504, 505, 506, 507, 508, 509, 510}; len(slices.Compact(got)) != partnersPerMinute || !slices.Equal(got[len(got)-len(want):], want) {
		t.Errorf("got %v, want %d that end with %v", got, partnersPerMinute, want)
	}
}

func TestALongClipIsMatchedOnlyWhereItWasHeard(t *testing.T) {
	long := Clip{Guest: "tripod", Length: 2 * time.Hour}
	var short []Candidate
	for at := time.Duration(0); at < long.Length; at += 20 * time.Second {
		short = append(short, Candidate{Clip: Clip{Guest: media.GuestID(at.String()), Clock: at, Length: 10 * time.Second}})
	}
	chosen := Partners(long, short)
	if last := short[slices.Max(chosen)].Clock; len(chosen) != 54 || last > sound.MaxLength+Slack {
		t.Errorf("%d partners, the last at %v", len(chosen), last)
	}
	if got := Partners(short[100].Clip, []Candidate{{Clip: long}}); len(got) != 0 {
		t.Errorf("a clip at %v is matched with it", short[100].Clock)
	}
}
