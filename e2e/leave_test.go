package e2e_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/e2e/shaped"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func TestLeaveHandsOverWhatIsWanted(t *testing.T) {
	m := newMatch(t)
	_, original := m.shoot(t, mediatest.Clip{Name: "goal.mp4", Padding: 2 << 20})
	m.shoot(t, mediatest.Clip{Name: "crowd.mp4"})
	agent := m.phone.Join(m.event)
	goal, crowd := m.guest.Find(m.event, "goal.mp4"), m.guest.Find(m.event, "crowd.mp4")

	// The owner's terms come first. Leave stops the running agent all the same.
	m.phone.Run(0, words("pause"))
	m.guest.Await(goal, "it is out of reach", outOfReach)
	m.want(goal)
	m.phone.Run(1, words("leave"), `goal.mp4 \(2.\d MB\), wanted`, "1 file wanted, and not handed over: the agent is paused")
	if status := agent.Wait(); status != 0 {
		t.Errorf("the agent ended with status %d", status)
	}

	m.phone.Run(0, words("resume"))
	m.phone.Run(0, words("leave"), `while it is away: 1 file\n  crowd.mp4 \([^)]*\)\n`)
	if !bytes.Equal(m.guest.Get(goal.Content()).Expect(200).Body, original) {
		t.Error("the clip that was handed over differs")
	}

	// What became wanted while the phone was away is news to it.
	m.guest.Await(crowd, "it is out of reach", outOfReach)
	m.guest.Get(crowd.Content()).Expect(503)
	m.hub.Send("PATCH", goal.Path(), hubtest.Fields{"replication": 2}).Expect(200)
	m.phone.Run(0, words("leave"), "Nothing that you shared remains only on this phone.\nNot copied for good, so not safe to delete from this phone: 1 file")
	m.guest.Get(crowd.Content()).Expect(200)
	m.phone.Run(0, words("status"), `crowd.mp4: .*server rack; .* keep the file`, `goal.mp4: .*server rack\n`)

	m.hub.Stop(syscall.SIGTERM)
	m.phone.Run(1, words("leave --wait 300ms"), "nothing was handed over.*the hub cannot be reached")
}

func TestLeaveWithEraseSendsNothingAndFinishesWhenTheHubIsBack(t *testing.T) {
	m := newMatch(t)
	path, original := m.shoot(t, mediatest.Clip{Name: "telltale.mp4", Padding: 2 << 20})
	m.shoot(t, mediatest.Clip{Name: "kept.mp4"})
	m.phone.Record(mediatest.Log(t, m.now, 0.05, 0.05))
	air := hubtest.NewAir(t, m.event)
	agent := m.phone.Join(air.Event)
	wanted, kept := m.guest.Find(m.event, "telltale.mp4"), m.guest.Find(m.event, "kept.mp4")
	m.want(kept)
	m.guest.Await(kept, "the server rack has it", hubtest.Item.OnServer)

	m.hub.Stop(syscall.SIGTERM)
	m.phone.Run(1, words("leave --erase"), "Cleared this phone's sensor logs", "the hub cannot be reached.*still lists what you shared")
	agent.Wait()
	m.phone.Run(1, words("status"), "the hub has yet to hear")
	hubtest.Must(t, filepath.WalkDir(m.phone.State, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); filepath.Ext(path) == ".hsl" || bytes.Contains(content, []byte("telltale")) {
			t.Errorf("%s is left", path)
		}
		return err
	}))

	m.hub = programs.StartHub(t, m.data, "--listen", strings.TrimPrefix(m.hub.Hub, "http://"))
	m.guest.Get(wanted.Content()).Expect(503)
	m.phone.Run(0, words("leave --erase"), "The hub has erased everything")
	for _, it := range []hubtest.Item{wanted, kept} {
		m.guest.Get(it.Path()).Expect(404)
	}
	if sent := air.Up.Load(); sent > 300_000 {
		t.Errorf("the phone sent %d bytes", sent)
	}
	now, err := os.ReadFile(path)
	if logs, _ := os.ReadDir(m.phone.Logs); err != nil || !bytes.Equal(now, original) || len(logs) != 1 {
		t.Errorf("the owner's files were touched: %v", err)
	}
	m.phone.Run(1, []string{"join", air.Event.JoinURL, "--yes"}, "you have left")
	m.phone.Run(0, words("leave --erase"))
}

// On a slow uplink a handover takes long enough to watch, and for a battery to fail in.
func TestAHandoverShowsProgressAndStopsAtTheFloor(t *testing.T) {
	hub, event, phone := newVenue(t, 18*shaped.Mbit, shaped.Mbit)
	phone.Shoot(mediatest.Clip{Name: "goal.mp4", Start: time.Now(), Padding: 3 << 20}.Write(t))
	phone.SetBattery(20, false)
	agent := phone.Join(event)
	guest := hub.Join(event, "North stand")
	goal := guest.Find(event, "goal.mp4")
	agent.Stop(syscall.SIGTERM)
	guest.Await(goal, "it is out of reach", outOfReach)
	guest.Get(goal.Content()).Expect(503)

	agent = phone.Join(event)
	agent.Says(`Handing over what is wanted: 1 file`)
	agent.Says(`At most .* to go`)
	phone.SetBattery(15, false)
	agent.Says(`held up: the battery is at its floor.*\n(.*\n)*  goal.mp4 .*, wanted`)
	before := phone.Cell.Sent()
	if before > goal.Size {
		t.Fatalf("the phone had sent %d bytes of %d, so it was not stopped in the middle", before, goal.Size)
	}

	phone.SetBattery(15, true)
	t.Log(phone.Run(0, words("leave"), `At most .* to go`, `Done with goal.mp4 \(1 of 1\)`, "Nothing that you shared remains"))
	guest.Get(goal.Content()).Expect(200)
	if sent := phone.Cell.Sent(); sent > goal.Size*13/10 {
		t.Errorf("it sent %d bytes in all, %d before it stopped, to hand over %d", sent, before, goal.Size)
	}
}
