package e2e_test

import (
	"bytes"
	"os"
	"syscall"
	"testing"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func TestAResumableUploadSurvivesKillingTheHub(t *testing.T) {
	m := newMatch(t)
	file, err := os.ReadFile(mediatest.Clip{Padding: 3 << 20}.Write(t))
	hubtest.Must(t, err)
	kill := func() {
		m.hub.Stop(syscall.SIGKILL)
		m.hub = programs.StartHub(t, m.data)
		m.guest.Hub = m.hub.Hub
	}
	const sent = 2<<20 + 7
	upload := m.guest.Begin(len(file), "filename", "goal.mp4").Begun()
	m.guest.Continue(upload, 0, file[:sent]).Expect(204)
	kill()
	if got := m.guest.Offset(upload); got != sent {
		t.Fatalf("the hub has %d bytes of the %d that it acknowledged", got, sent)
	}
	m.guest.Continue(upload, sent, file[sent:]).Expect(204)
	kill()
	if it := m.guest.Published(m.guest.Tus("HEAD", upload, nil)); !bytes.Equal(m.guest.Get(it.Content()).Body, file) {
		t.Error("the file changed on the way")
	}
}
