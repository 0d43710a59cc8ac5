package phoneagent_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent/rules"
)

// recording returns a clip as a browser writes it, with no size or duration.
func recording(t *testing.T) []byte {
	t.Helper()
	args := strings.Fields("-f lavfi -i testsrc2=size=160x120:rate=10 -t 4 -c:v libvpx -deadline realtime -live 1")
	content, err := os.ReadFile(mediatest.FFmpeg(t, "a.webm", args...))
	check(t, err)
	return content
}

// saveStalled saves a file whose writer stopped a minute ago.
func (p *phone) saveStalled(name string, content []byte) {
	p.t.Helper()
	p.save(".stalled", content)
	check(p.t, os.Chtimes(p.path(".stalled"), time.Time{}, ago(time.Minute)))
	check(p.t, os.Rename(p.path(".stalled"), p.path(name)))
}

func TestRecordingMustBeStillForLonger(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	whole, photo := recording(t), mediatest.Photo{Start: ago(time.Hour)}.Bytes(t)
	p.start()
	began := time.Now()
	p.save("live.webm", whole[:len(whole)/2])
	p.save("later.jpg", photo)
	h.published("later.jpg")
	p.save("live.webm", whole)
	still := time.Since(began)
	h.await("the whole clip", func(e phonelink.Entry) bool { return e.Size == int64(len(whole)) })
	// On a machine so busy that the half lay still for its five seconds, it was rightly published.
	if still < 5*time.Second {
		h.expectNames("later.jpg", "live.webm")
	}
}

func TestStubIsWithdrawn(t *testing.T) {
	t.Parallel()
	for name, dropped := range map[string]bool{"while shared": false, "after it was dropped": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHub(t)
			p := newPhone(t, h)
			whole := recording(t)
			p.saveStalled("live.webm", whole[:len(whole)/2])
			p.start()
			stub := h.published("live.webm")
			if dropped {
				p.save("live.webm", append(whole[:len(whole)/2:len(whole)/2], make([]byte, len(whole)/2)...))
				p.status("live.webm", heldFor(rules.Unreadable))
				h.next(stub)
			}
			p.stop()
			p.saveStalled("live.webm", whole)
			p.start()
			h.await("the stub to be withdrawn", func(e phonelink.Entry) bool { return e.Digest == stub.Digest && e.Gone && e.Withdrawn })
			if e := h.await("the whole clip", func(e phonelink.Entry) bool { return e.Size == int64(len(whole)) }); e.Replaces != stub.Digest {
				t.Errorf("the whole clip is %+v", e)
			}
		})
	}
}
