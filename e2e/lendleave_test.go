package e2e_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// Each leave here would outlast the test if it waited for room.
func TestLeaveWaitsForNoRoomAndKeepsAnotherGuestsLastCopy(t *testing.T) {
	t.Parallel()
	hub := programs.StartHub(t, t.TempDir(), "--rack-budget", "0")
	event := hub.CreateEvent(nil)
	owner, first, second := programs.NewPhone(t), programs.NewPhone(t), programs.NewPhone(t)
	expectLent := func(p *programs.Phone, want int) {
		t.Helper()
		got := 0
		hubtest.Must(t, filepath.WalkDir(p.State, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Base(filepath.Dir(path)) == "vault" {
				got++
			}
			return err
		}))
		if got != want {
			t.Fatalf("a lender keeps %d copies, want %d", got, want)
		}
	}
	photo := mediatest.Photo{Name: "goal.jpg", Start: time.Now().Add(-time.Minute)}
	path := owner.Shoot(photo.Write(t))
	owner.Join(event)
	it := hub.Find(event, photo.Name)
	hub.Send("PATCH", it.Path(), hubtest.Fields{"replication": 2}).Expect(200)
	owner.Run(1, words("leave --wait 1h"), `goal.jpg .*, wanted`, "the server rack has no room, and no phone can lend any")

	first.Join(event, "--lend", "1MB")
	second.Join(event, "--lend", "1MB")
	owner.Join(event)
	hub.Await(it, "lent", func(it hubtest.Item) bool { return len(it.Copies) == 2 })
	hubtest.Must(t, os.Remove(path))
	hub.Await(it, "on two lenders alone", func(it hubtest.Item) bool { return lentOnly(hub, it) })
	expectLent(second, 1)
	second.Run(0, words("leave --erase"))
	expectLent(second, 0)

	first.Run(0, words("leave --wait 1h"), "Still keeping 1 copy for other guests")
	first.Join(event)
	hub.Await(it, "available", func(it hubtest.Item) bool { return it.Available })
	if !bytes.Equal(hub.Get(it.Content()).Expect(200).Body, photo.Bytes(t)) {
		t.Error("the photo came back changed")
	}
	hub.Stop(syscall.SIGTERM)
	first.Run(1, words("leave --wait 300ms"), "Still keeping 1 copy")
	expectLent(first, 1)
	first.Run(1, words("leave --wait 300ms --discard-lent"), "Erased 1 copy")
	expectLent(first, 0)
}

func lentOnly(hub programs.Hub, it hubtest.Item) bool {
	var shown struct{ Copies []struct{ Lent bool } }
	hub.Get(it.Path()).Expect(200).Decode(&shown)
	return len(shown.Copies) == 2 && shown.Copies[0].Lent && shown.Copies[1].Lent
}
