package e2e_test

import (
	"bytes"
	"net/url"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/e2e/shaped"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func TestOnePhoneInSeveralEvents(t *testing.T) {
	m := newMatch(t)
	data := t.TempDir()
	other := programs.StartHub(t, data)
	gig := other.CreateEvent(hubtest.Fields{"name": "Gig", "start": m.now.Add(-time.Minute)})
	m.shoot(t, mediatest.Clip{Name: "both.mp4"})
	early, _ := m.shoot(t, mediatest.Clip{Name: "early.mp4", Start: m.now.Add(-20 * time.Minute)})
	cup := m.phone.Join(m.event)
	m.phone.Join(gig)
	atCup, atGig := m.guest.Find(m.event, "both.mp4"), other.Find(gig, "both.mp4")
	m.phone.Run(0, words("status"), "Event: Cup final", "Event: Gig", `shot before the event \(1\):\n  early.mp4`)
	m.phone.Run(1, []string{"publish", early}, "several events", `"Cup final"`, `"Gig"`)
	m.phone.Run(1, words("leave --erase"), "several events")
	m.phone.Run(1, words("leave --event Gala"), `no event called "Gala"`)

	m.phone.Run(0, words("pause"))
	m.guest.Await(atCup, "it is out of reach", outOfReach)
	other.Await(atGig, "it is out of reach", outOfReach)
	m.phone.Run(0, words("resume"))

	// What is published while one hub is down waits for it, and does not hold up the other.
	other.Stop(syscall.SIGTERM)
	m.phone.Run(0, []string{"publish", "--event", "gig", early}, "Shared early.mp4")
	m.phone.Run(0, words("leave --erase --event "+m.event.ID))
	cup.Wait()
	m.guest.Get(atCup.Path()).Expect(404)
	m.phone.Run(0, words("status"), `^Event: Gig`, "early.mp4: on this phone; not yet listed")
	other = programs.StartHub(t, data, "--listen", strings.TrimPrefix(other.Hub, "http://"))
	other.Find(gig, "early.mp4")
	other.Await(atGig, "it is in reach", inReach)
}

// newVenue is for a soak test of a phone in a network namespace of its own.
func newVenue(t *testing.T, down, up shaped.Rate) (programs.Hub, hubtest.Event, *programs.Phone) {
	t.Helper()
	if os.Getenv("HYRAX_SOAK") == "" {
		t.Skip("set HYRAX_SOAK=1")
	}
	t.Parallel()
	network, phone := shaped.New(t), programs.NewPhone(t)
	phone.Cell = network.Cell(down, up)
	hub := programs.StartHub(t, t.TempDir(), "--listen", network.Host.String()+":0", "--venue-net", network.Prefix.String())
	return hub, hub.CreateEvent(nil), phone
}

func TestAPhoneThatChangesAddressKeepsItsIdentityAndMovesRack(t *testing.T) {
	for name, flags := range map[string][]string{"with a chosen address": nil, "with none": {"--listen", ""}} {
		t.Run(name, func(t *testing.T) {
			hub, event, phone := newVenue(t, 0, 0)
			guest := hub.Join(event, "North stand")
			original, err := os.ReadFile(phone.Shoot(mediatest.Clip{Name: "goal.mp4", Start: time.Now()}.Write(t)))
			hubtest.Must(t, err)
			phone.SetWiFi("02:00:00:00:00:01", -50)
			phone.Join(event, flags...)
			it := guest.Find(event, "goal.mp4")
			arrives := func(rack string) {
				t.Helper()
				guest.Await(it, "it is on "+rack, func(it hubtest.Item) bool { return it.Racks() == rack })
				signed, err := url.Parse(guest.Get(it.Content()).Expect(307).Header.Get("Location"))
				hubtest.Must(t, err)
				if signed.Hostname() != phone.Cell.Addr.String() || !bytes.Equal(guest.Get(signed.String()).Expect(200).Body, original) {
					t.Errorf("the phone is at %v, and a viewer was sent to %v", phone.Cell.Addr, signed.Host)
				}
			}
			arrives("/phone-rack/020000000001")

			for _, last := range []string{"02", "03"} {
				phone.SetWiFi("02:00:00:00:00:"+last, -60)
				began := time.Now()
				phone.Cell.Readdress()
				arrives("/phone-rack/0200000000" + last)
				t.Logf("served from its new address after %v", time.Since(began))
			}
			phone.SetWiFi("02:00:00:00:00:04", -60) // another access point of the same network
			arrives("/phone-rack/020000000004")
			if page := guest.Search(event, ""); page.Total != 1 || page.Items[0].ID != it.ID {
				t.Errorf("the event now has %+v", page.Items)
			}
		})
	}
}
