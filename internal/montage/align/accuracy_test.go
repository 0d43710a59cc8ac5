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

const within = 40 * time.Millisecond

// heard is a take as the hub knows it, beside the truth.
type heard struct {
	align.Clip
	sound sound.Signature
	truth time.Duration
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

func (s *score) add(scenes [][]heard) {
	for n, takes := range scenes {
		s.addCrowd(takes)
		for _, a := range takes {
			for _, b := range scenes[(n+1)%len(scenes)] {
				if align.Overlap(a.Clip, b.Clip) > 0 {
					_, matched := align.Match(a.Clip, b.Clip, a.sound, b.sound)
					s.unrelated.count(matched)
				}
			}
		}
	}
}

func (s *score) addCrowd(takes []heard) {
	var clips []align.Clip
	var links []align.Link
	overlap := func(a, b heard) time.Duration { return min(a.truth+a.Length, b.truth+b.Length) - max(a.truth, b.truth) }
	for i, a := range takes {
		for j, b := range takes[:i] {
			lag, ok := align.Match(a.Clip, b.Clip, a.sound, b.sound)
			if ok {
				links = append(links, align.Link{A: i, B: j, Lag: lag})
			}
			if overlap(a, b) >= 3*time.Second {
				s.alone.count(ok && (lag-b.truth+a.truth).Abs() <= within)
			}
		}
		clips = append(clips, a.Clip)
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
		all[i] = heard{Clip: align.Clip{Guest: media.GuestID(fmt.Sprint(i)), Clock: take.Clock, Length: take.Length()}, truth: take.Start}
		if coded {
			all[i].sound = listen(t, take.Write(t, "take", soundtest.Codecs[i%len(soundtest.Codecs)], time.Now()))
		} else {
			all[i].sound = take.Signature()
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
	// The target is for all fifty scenes. In ten, one stray clip moves the share by
	// three points, so they only guard against a fall.
	count, least, total := 2, 90.0, score{}
	if soaking() {
		count, least = 10, 95
	}
	for i, kind := range soundtest.HeldOut {
		var s score
		scenes := crowds(t, kind, soundtest.HeldOutSeed+uint64(100*i), count, soaking())
		s.add(scenes)
		total.add(scenes)
		t.Logf("%-10s %v", kind.Name, s)
	}
	t.Logf("%-10s %v", "all", total)
	if total.right.percent() < least || total.unrelated.percent() >= 1 {
		t.Errorf("want %v%% right, and under 1%% of unrelated pairs matched: %v", least, total)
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
