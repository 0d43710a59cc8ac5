package studio

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// jobs makes a queue from letters: photo, cut, short or long, in capitals if working.
func jobs(letters string) (queue []*job) {
	for _, letter := range letters {
		j := newJob(Order{})
		if j.stage = fetched; letter < 'a' {
			j.stage, letter = working, letter+'a'-'A'
		}
		j.Item.Duration = map[rune]time.Duration{'c': time.Hour, 's': 20 * time.Second, 'l': time.Hour}[letter]
		if letter == 'c' {
			j.To = 10 * time.Second
		}
		queue = append(queue, j)
	}
	return queue
}

func TestNext(t *testing.T) {
	const none = -1
	for _, c := range []struct {
		cores int
		queue string
		want  int
	}{
		{2, "", none},
		{2, "lspp", 2},
		{2, "lsc", 2},
		{2, "ll", 0},
		{2, "Pp", none},
		{2, "Ps", none},
		{2, "Ll", none},
		{2, "Lc", 1},
		{2, "Sp", 1},
		{1, "s", 0},
		{4, "PPp", 2},
		{4, "PPPp", none},
		{4, "Ss", 1},
		{4, "SSs", none},
		{8, "Ll", none},
		{8, "Ls", 1},
		{8, "LSp", 2},
	} {
		queue := jobs(c.queue)
		if got := slices.Index(queue, next(queue, c.cores)); got != c.want {
			t.Errorf("%q on %d cores: %d, want %d", c.queue, c.cores, got, c.want)
		}
	}
}

func TestViewersKeepACore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cores := rapid.IntRange(4, 64).Draw(t, "cores")
		var queue []*job
		for _, letter := range rapid.StringMatching(`[pcsl.]{0,80}`).Draw(t, "arrivals and ends") {
			if letter != '.' {
				queue = append(queue, jobs(string(letter))...)
			} else if at := slices.IndexFunc(queue, func(j *job) bool { return j.stage == working }); at >= 0 {
				queue = slices.Delete(queue, at, at+1)
			}
			for j := next(queue, cores); j != nil; j = next(queue, cores) {
				j.stage = working
			}
			busy := 0
			for _, j := range queue {
				if j.stage == working {
					busy += j.class().threads(cores)
				}
			}
			if busy >= cores || busy == 0 && len(queue) > 0 {
				t.Fatalf("%d cores are busy with %d jobs", busy, len(queue))
			}
		}
	})
}

func TestTheQueueIsBounded(t *testing.T) {
	var queue []*job
	order := jobs("l")[0].Order
	for guest := range byte(100) {
		had := len(queue)
		for order.By = (access.Key{guest}); admits(queue, order); {
			queue = append(queue, newJob(order))
		}
		if got := len(queue) - had; got != min(maxJobsEach, maxJobs-had) {
			t.Fatalf("guest-%d got %d places", guest, got)
		}
	}
	if !admits(queue, Order{By: access.Key{0}}) {
		t.Error("long videos keep a photo out")
	}
}

func TestAJobThatNobodyWaitsForIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &Studio{cores: 2, queue: jobs("Psssc")}
		left, waited, polled, excerpt := s.queue[1], s.queue[2], s.queue[3], s.queue[4]
		for _, j := range s.queue {
			j.asked, j.stop = time.Now(), func(error) {}
		}
		waited.waiters = 1
		time.Sleep(patience + time.Second)
		polled.asked = time.Now()
		s.dispatch(t.Context())
		if left.stage != dropped || waited.stage != fetched || polled.stage != fetched || excerpt.stage != fetched {
			t.Errorf("stages %d, %d, %d and %d", left.stage, waited.stage, polled.stage, excerpt.stage)
		}
	})
}

func TestFailuresAreRememberedForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for err, pause := range map[error]time.Duration{media.ErrAway: awayPause, errNoTrack: badFilePause, errors.New("disk full"): faultPause} {
			f := failures{}
			f.note("key", err)
			time.Sleep(pause - time.Second)
			before := f.recall("key")
			time.Sleep(time.Second)
			if !errors.Is(before, err) || f.recall("key") != nil {
				t.Errorf("%v is not remembered for %v", err, pause)
			}
		}
	})
}
