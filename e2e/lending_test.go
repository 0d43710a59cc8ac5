package e2e_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/phoneagent"
)

func TestAgentsThatLendKeepAClipAliveAndGetTheirStorageBack(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	hub := programs.StartHub(t, data, "--rack-budget", "0")
	event := hub.CreateEvent(nil)
	lent := func(p *programs.Phone) int {
		out, err := exec.Command(programs.Path("hyrax-agent"), "status", "--json", "--state", p.State).Output()
		hubtest.Must(t, err)
		var status phoneagent.Status
		hubtest.Must(t, json.Unmarshal(out, &status))
		return status.Lending.Copies
	}
	copies := func(n int) func(hubtest.Item) bool { return func(it hubtest.Item) bool { return len(it.Copies) == n } }

	owner, bystander, first, second := programs.NewPhone(t), programs.NewPhone(t), programs.NewPhone(t), programs.NewPhone(t)
	photo := mediatest.Photo{Name: "goal.jpg", Start: time.Now().Add(-time.Minute)}
	owner.Shoot(photo.Write(t))
	owning := owner.Join(event, "--lend", "1GB")
	bystander.Join(event)
	firstAgent := first.Join(event, "--lend", "1MB")
	it := hub.Find(event, photo.Name)
	hub.Send("PATCH", it.Path(), hubtest.Fields{"replication": 2}).Expect(200)
	hub.Await(it, "lent", copies(2))
	if got := fmt.Sprint(lent(owner), lent(bystander), lent(first)); got != "0 0 1" {
		t.Errorf("the owner, a phone that lends nothing and a lender hold %s", got)
	}

	// The quota outlasts the agent, and the copy outlasts the owner's phone and the hub's cache.
	owning.Stop(syscall.SIGKILL)
	firstAgent.Stop(syscall.SIGKILL)
	hub.Stop(syscall.SIGKILL)
	hubtest.Must(t, os.RemoveAll(filepath.Join(data, "cache")))
	hub = programs.StartHub(t, data, "--rack-budget", "0", "--listen", hub.Hub[len("http://"):])
	first.Join(event)
	hub.Await(it, "available", func(it hubtest.Item) bool { return it.Available })
	if !bytes.Equal(hub.Get(it.Content()).Expect(200).Body, photo.Bytes(t)) {
		t.Error("the photo came back changed")
	}

	secondAgent := second.Join(event, "--lend", "1MB")
	if out, err := exec.Command(programs.Path("hyrax-agent"), "leave", "--state", first.State).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if got := fmt.Sprint(lent(first), lent(second)); got != "0 1" {
		t.Errorf("the lender that left and the one that stayed hold %s", got)
	}

	hub.Do("DELETE", "/api/v1/events/"+event.ID+"?name=Cup+final", nil).Expect(204)
	secondAgent.Says("the event is no longer on this hub")
	if got := lent(second); got != 0 {
		t.Errorf("%d copies outlast their event", got)
	}
}
