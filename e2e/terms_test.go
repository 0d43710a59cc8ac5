package e2e_test

import (
	"bytes"
	"io"
	"strings"
	"syscall"
	"testing"

	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

var words = strings.Fields

func inReach(it hubtest.Item) bool    { return it.Available }
func outOfReach(it hubtest.Item) bool { return !it.Available }

// arriving returns how much of an answer arrives, after meanwhile has run.
func arriving(c hubtest.Client, target string, meanwhile func()) int64 {
	resp := c.Open("GET", target, nil)
	defer resp.Body.Close()
	meanwhile()
	n, _ := io.Copy(io.Discard, resp.Body)
	return n
}

func TestAPauseCutsOffAViewerOfASignedURL(t *testing.T) {
	m := newMatch(t)
	_, original := m.shoot(t, mediatest.Clip{Name: "goal.mp4", Padding: 24 << 20})
	m.phone.Join(m.event)
	it := m.guest.Find(m.event, "goal.mp4")
	signed := m.signedURL(it)
	if n := arriving(m.guest, signed, func() { m.phone.Run(0, words("pause")) }); n > it.Size/2 {
		t.Errorf("%d bytes of %d arrived", n, it.Size)
	}
	m.guest.Get(signed).Problem(503, "paused")
	m.guest.Await(it, "it is out of reach", outOfReach)
	m.phone.Run(0, words("status"), "Sending no originals, because the agent is paused")

	m.phone.Run(0, words("resume"))
	if !bytes.Equal(m.guest.Get(signed).Expect(200).Body, original) {
		t.Error("the clip differs")
	}
	m.guest.Await(it, "it is in reach", inReach)
}

func TestTheDataCapCountsBothRoutesAndOutlastsAKill(t *testing.T) {
	const limit = 3_000_000
	m := newMatch(t)
	m.shoot(t, mediatest.Clip{Name: "direct.mp4", Padding: 2_000_000})
	m.shoot(t, mediatest.Clip{Name: "wanted.mp4", Padding: 4_000_000})
	air := hubtest.NewAir(t, m.event)
	agent := m.phone.Join(air.Event, "--data-cap", "3MB")
	direct, wanted := m.guest.Find(m.event, "direct.mp4"), m.guest.Find(m.event, "wanted.mp4")
	m.guest.Get(m.signedURL(direct)).Expect(200)
	agent.Stop(syscall.SIGKILL)

	agent = m.phone.Join(air.Event)
	m.want(wanted)
	agent.Says("the data cap is used up")
	m.guest.Await(wanted, "it is out of reach", outOfReach)
	if moved := direct.Size + air.Up.Load(); moved > limit+400_000 || moved < limit-200_000 {
		t.Errorf("the phone moved %d bytes under a cap of %d", moved, limit)
	}
	m.phone.Run(0, words("status"), `up to 3\.0 MB`, `Data used: (2\.9|3\.\d) MB`, "because the data cap is used up")

	m.phone.Run(0, words("terms --data-cap none"), "no data cap")
	m.guest.Await(wanted, "the server rack has it", hubtest.Item.OnServer)
}

// want has the server rack want an item, as a second viewer does.
func (m *match) want(it hubtest.Item) {
	for _, name := range []string{"East", "West"} {
		_ = m.hub.Join(m.event, name).Open("GET", it.Content(), nil, "Range", "bytes=0-0").Body.Close()
	}
}

func TestTheDefaultsSpareMobileDataAndALowBattery(t *testing.T) {
	m := newMatch(t)
	m.shoot(t, mediatest.Clip{Name: "goal.mp4"})
	m.phone.SetBattery(80, false)
	m.phone.SetWiFi("", 0)
	agent := m.phone.Join(m.event)
	it := m.guest.Find(m.event, "goal.mp4")
	m.guest.Get(it.Content()).Expect(503)
	agent.Says("the phone is not on Wi-Fi")
	agent.Stop(syscall.SIGTERM)

	m.phone.SetBattery(9, false)
	m.phone.SetWiFi("a4:2b:b0:00:11:22", -50)
	agent = m.phone.Join(m.event)
	agent.Says(`Only on this phone.*\n  goal.mp4 .*, wanted`)
	m.guest.Get(it.Content()).Expect(503)
	m.phone.Run(0, words("status"), "Battery: 9%", "the battery is at its floor")

	// Nearing its floor, it hands over what the first viewer was refused.
	m.phone.Run(0, words("terms --battery-floor 5"))
	it = m.guest.Await(it, "the server rack has it", hubtest.Item.OnServer)
	if it.Copies[0].Rack != "/phone-rack/a42bb0001122" {
		t.Errorf("its copies are on %s", it.Racks())
	}
}
