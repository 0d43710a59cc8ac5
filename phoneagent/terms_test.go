package phoneagent_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent"
)

func (h *hub) awaitStatus(what string, match func(phonelink.Status) bool) {
	h.t.Helper()
	eventually(h.t, what, func() bool {
		h.mu.Lock()
		defer h.mu.Unlock()
		return match(h.status)
	})
}

// The hub here asks whatever the phone has said, so it is the phone that refuses.
func TestAPauseStopsTheTunnelInTheMiddleAndRestsThePhone(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	p.Sensors = p.path("logs")
	long, logged := during(), during()
	long.Padding, logged.Start, logged.Seconds = 24<<20, long.Start.Add(-time.Minute), 3
	p.film("long.mp4", long)
	p.film("logged.mp4", logged)
	p.save("logs/log.csv", shaking(logged.Start.Unix()-5, 20))
	p.start()
	e, covered := h.published("long.mp4"), h.published("logged.mp4")
	client, _ := h.call(1)
	body, err := client.Read(t.Context(), e.Digest, media.Extent{Size: e.Size})
	check(t, err)
	defer body.Close()

	check(t, phoneagent.Pause(t.Context(), p.State, true))
	if n, _ := io.Copy(io.Discard, body); n > e.Size/2 { // HTTP/2's window had let 4 MB through
		t.Errorf("%d bytes of %d arrived", n, e.Size)
	}
	h.awaitStatus("the pause", func(s phonelink.Status) bool { return s.Withholding == phonelink.Paused })
	_, err = pull(t, client, e)
	expectKind(t, err, media.ErrAway)
	for _, job := range []string{jobs.Quality, jobs.Digest} {
		_, err = client.Map(t.Context(), job, e.Digest)
		expectKind(t, err, media.ErrAway)
	}
	_, err = client.Map(t.Context(), jobs.Quality, covered.Digest)
	check(t, err)
	p.film("meanwhile.mp4", mediatest.Clip{Start: long.Start})
	h.published("meanwhile.mp4")

	p.stop()
	p.start()
	client, hello := h.call(2)
	if hello.Status.Withholding != phonelink.Paused {
		t.Errorf("after a restart the phone says %+v", hello.Status)
	}
	check(t, phoneagent.Pause(t.Context(), p.State, false))
	if content, err := pull(t, client, e); err != nil || int64(len(content)) != e.Size {
		t.Errorf("once resumed it sent %d bytes, with the error %v", len(content), err)
	}
}

func TestLeaveGivesUpOnAHubThatTakesNothing(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	p.start()
	e := p.share("goal.mp4")
	client, _ := h.call(1)
	check(t, client.Tell(t.Context(), []phonelink.Notice{{Digest: e.Digest, Version: 1, Item: "goal", State: media.Live, Wanted: true}}))

	err := phoneagent.Leave(t.Context(), phoneagent.Where{State: p.State}, phoneagent.Leaving{Wait: 2 * time.Second}, p)
	expectKind(t, err, media.ErrAway)
	if !strings.Contains(err.Error(), "1 file wanted, and not handed over") {
		t.Errorf("the error is %v", err)
	}
	p.hear("while it is away: 1 file\n  goal.mp4 (")
	p.hear("Stopping, because hyrax-agent leave was run.")
}
