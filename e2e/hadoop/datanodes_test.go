package hadoop_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/storage/hdfs"
)

func TestHadoopReadsAPhonesFileAndThenCopiesIt(t *testing.T) {
	s := newTerrace(t, hub.Config{})
	air := hubtest.NewAir(t, s.event)
	phone := hubtest.NewPhone(t).Connect(air.Event)
	h := s.show(phone, "goal.mp4", 2*hdfs.BlockSize+12345)
	if up := air.Up.Load(); up > 20_000 {
		t.Errorf("%d bytes crossed the air to show a file", up)
	}

	f, random := s.open(h.path), rand.New(rand.NewPCG(1, 2))
	for i := range 40 {
		edge := []int{0, 512, 64 << 10, hdfs.BlockSize, len(h.original) - 1500}[i%5]
		at := max(0, edge+random.IntN(1200)-600)
		got := make([]byte, min(1+random.IntN(100_000), len(h.original)-at))
		if _, err := s.open(h.path).ReadAt(got, int64(at)); err != nil || !bytes.Equal(got, h.original[at:at+len(got)]) {
			t.Fatalf("wrong bytes at %d: %v", at, err)
		}
	}
	if got := s.cluster.HDFS(t, "dfs", "-cat", h.path); got != string(h.original) {
		t.Errorf("-cat gave %d of %d bytes, or others", len(got), len(h.original))
	}

	// The scheduler's own tests show that this class gives way to viewers.
	metrics := string(s.organiser.Get("/metrics").Expect(http.StatusOK).Body)
	_, line, _ := strings.Cut(metrics, `hyrax_transfer_bytes_total{class="background"}`)
	var background float64
	if _, err := fmt.Sscan(line, &background); err != nil || background < float64(len(h.original)) {
		t.Errorf("%.0f of %d bytes took their turns in the background: %v", background, len(h.original), err)
	}

	// The same bytes on servers must have the same checksum, in either of Hadoop's modes.
	twin := s.root + "-twin"
	w, err := s.hdfs.CreateFile(twin, 2, hdfs.BlockSize, 0o644)
	hubtest.Must(t, err)
	_, err = w.Write(h.original)
	hubtest.Must(t, err)
	hubtest.Eventually(t, "the twin is closed", func() bool { return w.Close() == nil })
	for _, mode := range []string{"MD5MD5CRC", "COMPOSITE_CRC"} {
		sums := strings.Fields(s.cluster.HDFS(t, "dfs", "-Ddfs.checksum.combine.mode="+mode, "-checksum", h.path, twin))
		if len(sums) != 6 || sums[1] != sums[4] || sums[2] != sums[5] {
			t.Errorf("%s: %q", mode, sums)
		}
	}

	hubtest.Must(t, s.hdfs.Chtimes(h.path, time.Now(), time.Now())) // as -touch does, which changes no byte
	s.cluster.HDFS(t, "dfs", "-setrep", "3", h.path)
	if it := s.organiser.Await(h.Item, "on the server rack", hubtest.Item.OnServer); it.Replication < 2 {
		t.Errorf("the copy is not asked for: %+v", it)
	}
	s.awaitReplicas(h.path, 1, 2)
	phone.HangUp()
	s.awaitReplicas(h.path, 0, 2)
	if got := s.organiser.Get(h.Content()).Expect(http.StatusOK).Body; !bytes.Equal(got, h.original) {
		t.Errorf("without its phone the hub gave %d of %d bytes, or others", len(got), len(h.original))
	}
	if now, err := s.hdfs.Stat(h.path); err != nil || inode(now) != inode(f.Stat()) {
		t.Errorf("the hub made a copy of its own beside Hadoop's: %v", err)
	}
}

func TestTheHubsCopyTakesThePlaceOfThePhonesFileAndGivesItBack(t *testing.T) {
	s := newTerrace(t, hub.Config{RackBudget: new(int64(3 << 20)), HalfLife: 300 * time.Millisecond})
	phone := hubtest.NewPhone(t).Connect(s.event)
	h := s.show(phone, "popular.mp4", 2<<20)
	begun := s.open(h.path)
	_, err := begun.Read(nil) // it now knows the blocks
	hubtest.Must(t, err)

	for _, viewer := range []hubtest.Client{s.organiser.Join(s.event, "North"), s.organiser.Join(s.event, "South")} {
		viewer.Get(h.Content(), "Range", "bytes=0-0")
	}
	s.awaitReplicas(h.path, 1, 2)
	if got, err := io.ReadAll(begun); err != nil || !bytes.Equal(got, h.original) {
		t.Errorf("a reader of the replaced file got %d of %d bytes: %v", len(got), len(h.original), err)
	}
	wantText(t, s.cluster.HDFS(t, "fsck", s.root), "is HEALTHY")

	// An upload needs the room.
	other := s.publish(hubtest.NewPhone(t).Connect(s.event), "other.mp4", 2<<20)
	s.organiser.Join(s.event, "East").Upload(s.event, "file", other.file.Path).Expect(http.StatusCreated)
	s.organiser.Await(h.Item, "evicted", func(it hubtest.Item) bool { return !it.OnServer() })
	s.awaitReplicas(h.path, 1, 0)
	s.wantBytes(h)
}

func TestOnlyWhatTheWholeEventMaySeeIsShown(t *testing.T) {
	s := newTerrace(t, hub.Config{})
	guest := s.organiser.Join(s.event, "Row F")
	phone, event := s.phoneOf(guest), "/api/v1/events/"+s.event.ID
	h := s.show(phone, "clip.mp4", 0)
	owner := func(fields hubtest.Fields) { guest.Send(http.MethodPatch, h.Path(), fields).Expect(http.StatusOK) }
	organiser := func(fields hubtest.Fields) { s.organiser.Send(http.MethodPatch, event, fields).Expect(http.StatusOK) }
	review := func(it hubtest.Item, review string) {
		s.organiser.Send(http.MethodPost, event+"/review", hubtest.Fields{"decisions": []hubtest.Fields{{"id": it.ID, "review": review}}}).Expect(http.StatusOK)
	}
	for name, set := range map[string]func(closed bool){
		"private": func(on bool) {
			owner(hubtest.Fields{"visibility": map[bool]string{true: "private", false: "event"}[on]})
		},
		"hidden":       func(on bool) { review(h.Item, map[bool]string{true: "hidden", false: "approved"}[on]) },
		"place hidden": func(on bool) { owner(hubtest.Fields{"place_hidden": on}) },
		"upload only":  func(on bool) { organiser(hubtest.Fields{"upload_only": on}) },
	} {
		begun := s.open(h.path)
		_, err := begun.Read(nil)
		hubtest.Must(t, err)
		set(true)
		if n, _ := begun.Read(make([]byte, 1)); n > 0 {
			t.Errorf("%s: a client that knew its blocks could still read it", name)
		}
		s.awaitWithdrawn(h.path)
		set(false)
		s.awaitReplicas(h.path, 1, 0)
	}

	organiser(hubtest.Fields{"reviewed": true})
	waiting, approved := s.publish(phone, "waiting.mp4", 0), s.publish(phone, "approved.mp4", 0)
	review(approved.Item, "approved")
	s.awaitReplicas(approved.path, 1, 0)
	if listing := s.cluster.HDFS(t, "dfs", "-ls", "-R", s.root); strings.Contains(listing, waiting.ID) || !strings.Contains(listing, approved.path) {
		t.Errorf("with %s unreviewed, Hadoop lists\n%s", waiting.ID, listing)
	}

	s.organiser.Do(http.MethodDelete, event+"?name=Cup+final", nil).Expect(http.StatusNoContent)
	s.awaitWithdrawn(s.root + "/event=" + s.event.ID)
	s.awaitPhones(0)
}

func TestHadoopGetsNothingThatIsWithheldOrWrong(t *testing.T) {
	s := newTerrace(t, hub.Config{})
	phone := hubtest.NewPhone(t).Connect(s.event)
	h, rotten := s.show(phone, "sound.mp4", 1<<20), s.show(phone, "rotten.mp4", 1<<20)

	const bad = 600_000
	changed := bytes.Clone(rotten.original)
	changed[bad]++
	hubtest.Must(t, os.WriteFile(rotten.file.Path, changed, 0o600))
	if got, err := io.ReadAll(s.open(rotten.path)); err == nil || len(got) > bad || !bytes.HasPrefix(rotten.original, got) {
		t.Errorf("of a file with a wrong byte Hadoop got %d bytes, and %v", len(got), err)
	}
	s.awaitWithdrawn(rotten.path)

	phone.SetStatus(phonelink.Status{Withholding: phonelink.Paused})
	s.organiser.Await(h.Item, "withheld", func(it hubtest.Item) bool { return !it.Available })
	if n, err := s.open(h.path).Read(make([]byte, 1)); n > 0 || !strings.Contains(fmt.Sprint(err), "phone") {
		t.Errorf("from a phone that is paused Hadoop got %d bytes, and %v", n, err)
	}

	// What Hadoop asked for and could not copy, the hub copies when it can.
	hubtest.Must(t, s.hdfs.SetReplication(h.path, 3))
	phone.HangUp()
	s.awaitWithdrawn(h.path)
	phone.SetStatus(phonelink.Status{})
	phone.Connect(s.event)
	s.organiser.Await(h.Item, "on the server rack", hubtest.Item.OnServer)
	s.awaitReplicas(h.path, 1, 2)
	s.wantBytes(h)
}

func TestAnItemOnTwoPhonesOutlastsEither(t *testing.T) {
	s := newTerrace(t, hub.Config{})
	guest := s.organiser.Join(s.event, "Row F")
	first, second := s.phoneOf(guest), s.phoneOf(guest)
	h := s.show(first, "clip.mp4", 0)
	second.Publish(h.file)
	s.awaitPhones(2)
	first.HangUp()
	s.awaitPhones(1)
	s.awaitReplicas(h.path, 1, 0)
	s.wantBytes(h)
}
