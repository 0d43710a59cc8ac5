package hdfs

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hadooptest"
)

func TestTheNameNodeRestarts(t *testing.T) {
	c := hadooptest.Shared(t)
	wantNoLeaks(t)
	var logged strings.Builder
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	r := withClip(t, c)
	playing, err := r.Open(t.Context(), key)
	must(t, err)
	defer playing.Close()

	c.Kill(t, hadooptest.NameNode)
	_, err = r.Open(t.Context(), key)
	wantDown(t, err, "connection refused", c.Address())
	wantDown(t, r.Down(), "connection refused")
	wantDown(t, r.Put(t.Context(), key, strings.NewReader("lost")))
	wantDown(t, r.Remove(t.Context(), key))
	for _, err := range r.List(t.Context(), ".") {
		wantDown(t, err)
	}
	if got, err := io.ReadAll(playing); err != nil || !bytes.Equal(got, clip) {
		t.Errorf("an open file did not outlive the NameNode: %v", err)
	}

	c.Start(t, hadooptest.NameNode)
	eventually(t, "the probe finds the NameNode", func() bool { return r.Down() == nil })
	wantClip(t, r, key)
	must(t, r.Check(t.Context()))
	if text := logged.String(); strings.Count(text, "\n") != 2 || !strings.Contains(text, "reached again") {
		t.Errorf("want one line for going down and one for coming back, got:\n%s", text)
	}
}

func TestTheNameNodeIsFrozen(t *testing.T) {
	c := hadooptest.Shared(t)
	wantNoLeaks(t)
	r := withClip(t, c)
	c.Pause(t, hadooptest.NameNode)

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := r.Open(ctx, key); !errors.Is(err, context.DeadlineExceeded) || r.Down() != nil {
		t.Errorf("an impatient caller got %v, and left the rack with %v", err, r.Down())
	}
	_, err := r.Open(t.Context(), key)
	wantDown(t, err, "no answer", c.Address())

	// A call that waited would meet its deadline, and say so.
	ctx, cancel = context.WithTimeout(t.Context(), nameNodePatience/2)
	defer cancel()
	wantDown(t, r.Remove(ctx, key), "no answer")

	c.Resume(t, hadooptest.NameNode)
	eventually(t, "the probe finds the NameNode", func() bool { return r.Down() == nil })
	wantClip(t, r, key)
}

func TestFailover(t *testing.T) {
	c := hadooptest.Shared(t, hadooptest.HA)
	c.Setenv(t)
	wantNoLeaks(t)
	r := withClip(t, c)

	must(t, r.store(t.Context(), "across", clipWith(func() { c.Failover(t) })))
	wantClip(t, r, "across")
	standby := r.location.nameNodes[1-r.active.Load()]
	wantDown(t, open(t, "hdfs://"+standby+"/hyraxtube").Check(t.Context()), "is a standby", "hdfs haadmin")

	active := hadooptest.NameNode
	if standby == c.Address() {
		active = hadooptest.NameNode2
	}
	c.Kill(t, active)
	wantDown(t, r.Check(t.Context()), "is a standby", "connection refused")
	c.Failover(t)
	eventually(t, "the probe finds the other NameNode", func() bool { return r.Down() == nil })
	wantClip(t, open(t, "hdfs://"+r.location.root), key)
	must(t, r.Check(t.Context()))
}
