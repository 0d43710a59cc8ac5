package hadoop_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/storage"
)

func TestADataNodeKilledMidwayCostsNothing(t *testing.T) {
	s := newStadium(t, "--rack-cache", "0")
	long := s.upload("long.mp4", 40<<20)
	if !s.inHDFS(long) {
		t.Fatal("an acknowledged upload is not in HDFS")
	}
	// Either may be the one that is being read.
	for _, node := range []hadooptest.Node{hadooptest.DataNode1, hadooptest.DataNode2} {
		s.plays(long, func() { s.cluster.Kill(t, node) })
		s.cluster.Start(t, node)
	}

	// The frozen node holds the write open until it is killed.
	s.guest.Await(long.Item, "rated", hubtest.Item.Rated)
	file, original := s.film("caught.mp4", 20<<20)
	s.cluster.Pause(t, hadooptest.DataNode1)
	var answer hubtest.Response
	var uploading sync.WaitGroup
	uploading.Go(func() { answer = s.guest.Upload(s.event, "file", file) })
	hubtest.Eventually(t, "the upload is on its way to HDFS", func() bool {
		sending, _ := filepath.Glob(filepath.Join(s.data, "spool", "put", "*"))
		return len(sending) > 0 && bytes.Contains(s.webHDFS("LISTSTATUS", storage.Staging), []byte("FILE"))
	})
	s.cluster.Kill(t, hadooptest.DataNode1)
	uploading.Wait()
	caught := footage{answer.Expect(http.StatusCreated).Item(), original}
	s.plays(caught, nil)
	s.awaitEmptySpool()
	s.plays(caught, nil)
	hubtest.Eventually(t, "the upload is in HDFS", func() bool { return s.inHDFS(caught) })
}

func TestAViewerIsHandedToThePhoneWhenEveryDataNodeDies(t *testing.T) {
	s, phone := newStadium(t, "--rack-cache", "0"), programs.NewPhone(t)
	phone.Join(s.event)
	both := s.shoot(phone, "both.mp4", 60<<20)
	s.want(both)
	s.awaitEmptySpool()
	s.plays(both, func() {
		s.cluster.Kill(t, hadooptest.DataNode1)
		s.cluster.Kill(t, hadooptest.DataNode2)
	})
	s.hub.Says("originals cannot be read from the server rack")
}

func TestTheHubRidesOutItsNameNode(t *testing.T) {
	s, phone := newStadium(t), programs.NewPhone(t)
	phone.Join(s.event)
	kept, doomed := s.upload("kept.mp4", 0), s.upload("doomed.mp4", 0)
	both, held := s.shoot(phone, "both.mp4", 0), s.shoot(phone, "held.mp4", 0)
	s.want(both)
	hubtest.Eventually(t, "all are rated", func() bool { return s.guest.Search(s.event, "min_quality=0").Total == 4 })
	s.awaitEmptySpool()
	if !s.inHDFS(doomed) {
		t.Fatal("an upload is not in HDFS")
	}

	s.cluster.Kill(t, hadooptest.NameNode)
	s.plays(kept, nil) // from the cache
	late, brief := s.upload("late.mp4", 10<<20), s.upload("short-lived.mp4", 0)
	s.plays(late, nil)
	s.guest.Get(late.Thumbnail()).Expect(http.StatusOK)
	s.guest.Await(late.Item, "rated", hubtest.Item.Rated)
	s.plays(held, nil)
	s.want(held)
	for _, f := range []footage{doomed, brief} {
		s.guest.Do(http.MethodDelete, f.Path(), nil).Expect(http.StatusNoContent)
	}

	s.crash() // which empties the cache
	if found := s.guest.Search(s.event, ""); found.Total != 4 {
		t.Errorf("search finds %q", found.Names())
	}
	// An upload's preview is made as it arrives. Without that, it needs the rack too.
	previews, _ := filepath.Glob(filepath.Join(s.data, "previews", "*", "*", "*.jpg"))
	for _, path := range previews {
		hubtest.Must(t, os.Remove(path))
	}
	for _, target := range []string{kept.Content(), kept.Thumbnail()} {
		got := s.guest.Get(target)
		if got.Problem(http.StatusServiceUnavailable, "server rack is down"); got.Header.Get("Retry-After") == "" || bytes.Contains(got.Body, []byte("127.0.0.1")) {
			t.Errorf("%s: %v %s", target, got.Header, got.Body)
		}
	}
	if s.guest.Get(kept.Path()).Item().Available || !s.guest.Get(late.Path()).Item().Available {
		t.Error("only what waits on the hub's disk should be available from the server rack")
	}
	s.plays(late, nil)
	s.guest.Await(both.Item, "available from its phone", func(it hubtest.Item) bool { return it.Available })
	s.plays(both, nil)
	last := s.upload("extra.mp4", 0)

	s.cluster.Start(t, hadooptest.NameNode)
	s.awaitEmptySpool()
	for _, f := range []footage{kept, both, held, late, last} {
		// WebHDFS may refuse a first read after a restart.
		hubtest.Eventually(t, f.Name+" is in HDFS", func() bool { return s.inHDFS(f) })
		s.guest.Await(f.Item, "rated and available", func(it hubtest.Item) bool { return it.Rated() && it.Available })
		s.plays(f, nil)
	}
	for _, f := range []footage{doomed, brief} {
		if s.webHDFS("GETFILESTATUS", s.key(f)) != nil {
			t.Errorf("%s is still in HDFS", f.Name)
		}
	}
	s.guest.Get(kept.Thumbnail()).Expect(http.StatusOK)
	hubtest.Eventually(t, "the index is saved", func() bool { return s.indexed(last) })
}

func TestAFrozenNameNodeStopsNeitherUploadsNorAStart(t *testing.T) {
	s := newStadium(t)
	s.cluster.Pause(t, hadooptest.NameNode)
	before := s.upload("before.mp4", 0)
	s.crash()
	after := s.upload("after.mp4", 0)
	s.plays(before, nil)

	s.cluster.Resume(t, hadooptest.NameNode)
	s.awaitEmptySpool()
	if !s.inHDFS(before) || !s.inHDFS(after) || !s.inHDFS(s.upload("well.mp4", 0)) {
		t.Error("an upload is not in HDFS")
	}
}
