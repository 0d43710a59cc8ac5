package align_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/probe"
	"hyraxtube/internal/montage/align"
	"hyraxtube/internal/montage/sound"
	"hyraxtube/internal/montage/sound/soundtest"
)

// The target is for so many per cent of overlapping pairs to align within so long.
const target, within = 95, 40 * time.Millisecond

// heard is a take as the hub knows it, beside the truth.
type heard struct {
	align.Heard
	truth time.Duration
}

// match is what the hub makes of two takes with no third.
func match(a, b heard) (lag time.Duration, ok bool) {
	lag, ok = align.Match(a.Heard, []align.Heard{b.Heard})[0]
	return lag, ok
}

// share counts how often something happened.
type share struct{ did, of int }

func (s *share) count(did bool) {
	if s.of++; did {
		s.did++
	}
}
func (s share) percent() float64 { return 100 * float64(s.did) / float64(s.of) }
func (s share) String() string   { return fmt.Sprintf("%d/%d (%.2f%%)", s.did, s.of, s.percent()) }

// score is what came of some scenes. Pairs overlap if they share a second.
type score struct {
	right, wrong share // overlapping pairs, in their crowd: aligned within 40 ms; aligned, but not so
	alone        share // pairs that share three seconds, with no third clip: aligned within 40 ms
	unrelated    share // pairs from different scenes whose clocks overlap: matched
}

func (s score) String() string {
	return fmt.Sprintf("right %v, wrong %v, right alone %v, unrelated matched %v", s.right, s.wrong, s.alone, s.unrelated)
}

func (s *score) join(other score) {
	for to, from := range map[*share]share{&s.right: other.right, &s.wrong: other.wrong, &s.alone: other.alone, &s.unrelated: other.unrelated} {
		to.did, to.of = to.did+from.did, to.of+from.of
	}
}

func (s *score) add(scenes [][]heard) {
	for n, takes := range scenes {
		s.addCrowd(takes)
		for _, a := range takes {
			for _, b := range scenes[(n+1)%len(scenes)] {
				if align.Overlap(a.Clip, b.Clip) > 0 {
					_, matched := match(a, b)
					s.unrelated.count(matched)
				}
			}
		}
	}
}

func (s *score) addCrowd(takes []heard) {
	var clips []align.Clip
	var earlier []align.Heard
	var links []align.Link
	overlap := func(a, b heard) time.Duration { return min(a.truth+a.Length, b.truth+b.Length) - max(a.truth, b.truth) }
	for i, a := range takes {
		for j, lag := range align.Match(a.Heard, earlier) {
			links = append(links, align.Link{A: i, B: j, Lag: lag})
		}
		for _, b := range takes[:i] {
			if overlap(a, b) >= 3*time.Second {
				lag, ok := match(a, b)
				s.alone.count(ok && (lag-b.truth+a.truth).Abs() <= within)
			}
		}
		clips, earlier = append(clips, a.Clip), append(earlier, a.Heard)
	}
	places := align.Solve(clips, links)
	for i, a := range takes {
		for j, b := range takes[:i] {
			if overlap(a, b) >= time.Second {
				aligned := places[i].Group != 0 && places[i].Group == places[j].Group
				near := (places[j].Start - places[i].Start - b.truth + a.truth).Abs() <= within
				s.right.count(aligned && near)
				s.wrong.count(aligned && !near)
			}
		}
	}
}

// hear returns takes as the hub would know them, after a lossy codec if asked.
func hear(t *testing.T, takes []soundtest.Take, coded bool) []heard {
	all := make([]heard, len(takes))
	for i, take := range takes {
		all[i].Clip, all[i].truth = align.Clip{Guest: media.GuestID(fmt.Sprint(i)), Clock: take.Clock, Length: take.Length()}, take.Start
		if coded {
			all[i].Sound = listen(t, take.Write(t, "take", soundtest.Codecs[i%len(soundtest.Codecs)], time.Now()))
		} else {
			all[i].Sound = take.Signature()
		}
	}
	return all
}

func listen(t *testing.T, path string) sound.Signature {
	t.Helper()
	f, err := media.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	facts, err := probe.Read(f, "", time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	s, err := jobs.Listen(t.Context(), f, facts)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// crowds returns scenes of a kind that last 50 s, each with eight takes.
func crowds(t *testing.T, kind soundtest.Kind, first uint64, count int, coded bool) (scenes [][]heard) {
	for seed := first; len(scenes) < count; seed++ {
		scenes = append(scenes, hear(t, soundtest.Crowd(kind.Play(seed, 50), seed, 8), coded))
	}
	return scenes
}

func soaking() bool { return os.Getenv("HYRAX_SOAK") != "" }

func TestScenesThatNothingWasTunedOnAlign(t *testing.T) {
	count, total := 2, score{}
	if soaking() {
		count = 10
	}
	for i, kind := range soundtest.HeldOut {
		var s score
		scenes := crowds(t, kind, soundtest.HeldOutSeed+uint64(100*i), count, soaking())
		s.add(scenes)
		total.join(s)
		t.Logf("%-10s %v", kind.Name, s)
	}
	t.Logf("%-10s %v", "all", total)
	if total.right.percent() < target || total.unrelated.percent() >= 1 {
		t.Errorf("want %v%% right, and under 1%% of unrelated pairs matched: %v", target, total)
	}
}

// Judge a change to the matcher by this, and never by the test above.
func TestScenesForTuning(t *testing.T) {
	if !soaking() {
		t.Skip("HYRAX_SOAK is not set")
	}
	for i, kind := range soundtest.Tuning {
		var s score
		s.add(crowds(t, kind, uint64(100*i), 16, false))
		t.Logf("%-10s %v", kind.Name, s)
		if s.wrong.percent() > 5 || s.unrelated.percent() >= 1 {
			t.Errorf("%s: too many false matches", kind.Name)
		}
	}
}
