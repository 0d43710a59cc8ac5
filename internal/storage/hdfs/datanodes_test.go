package hdfs

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/storage"
)

// midway is inside the clip's second block.
const midway = BlockSize + 2<<20

type readerAtFunc func([]byte, int64) (int, error)

func (f readerAtFunc) ReadAt(p []byte, offset int64) (int, error) { return f(p, offset) }

// clipWith returns the clip's blocks, and has a fault happen while one is being sent.
func clipWith(fault func()) blocks {
	fault = sync.OnceFunc(fault)
	content := readerAtFunc(func(p []byte, offset int64) (int, error) {
		if offset >= midway {
			fault()
		}
		return bytes.NewReader(clip).ReadAt(p, offset)
	})
	return blocksOf(content, int64(len(clip)))
}

// readWith reads the clip, and has a fault befall the DataNode that is serving it.
// It returns the other one.
func readWith(t *testing.T, c *hadooptest.Cluster, r *Rack, fault func(testing.TB, hadooptest.Node)) hadooptest.Node {
	t.Helper()
	f, err := r.Open(t.Context(), key)
	must(t, err)
	defer f.Close()
	got := make([]byte, len(clip))
	_, err = io.ReadFull(f, got[:1000])
	must(t, err)
	node, other := hadooptest.DataNode1, hadooptest.DataNode2
	if f.(*file).idle[0].session.address != c.DataNodeAddress(node) {
		node, other = other, node
	}
	fault(t, node)
	if _, err = io.ReadFull(f, got[1000:]); err != nil || !bytes.Equal(got, clip) {
		t.Fatalf("the clip did not outlive %s: %v", node, err)
	}
	return other
}

func TestADataNodeIsKilledMidWrite(t *testing.T) {
	c := hadooptest.Shared(t)
	wantNoLeaks(t)
	r, local := open(t, c.URL()), filepath.Join(t.TempDir(), "clip")
	must(t, os.WriteFile(local, clip, 0o600))
	must(t, r.store(t.Context(), key, clipWith(func() { c.Kill(t, hadooptest.DataNode1) })))
	// The NameNode still puts the dead node in every pipeline.
	must(t, r.Put(t.Context(), "put", bytes.NewBuffer(clip)))
	must(t, r.Import(t.Context(), "import", local))
	// Give the NameNode the chance to discard any replica that it thinks is spare.
	must(t, r.Put(t.Context(), "marker", strings.NewReader("x")))
	marker, err := r.Open(t.Context(), "marker")
	must(t, err)
	defer marker.Close()
	must(t, r.Remove(t.Context(), "marker"))
	eventually(t, "the live DataNode has done its deleting", func() bool {
		_, err := marker.ReadAt(make([]byte, 1), 0)
		return err != nil
	})
	if left := names(t, r, storage.Staging); len(left) > 0 {
		t.Errorf("left %q", left)
	}
	for _, key := range []string{key, "put", "import"} {
		wantClip(t, r, key)
		behind(t, r, func(s *session) error {
			info, err := s.Stat(path.Join(r.location.root, key))
			if err == nil && info.(*hdfs.FileInfo).Replication() != MinReplicas {
				t.Errorf("the NameNode has not been asked for a second replica of %s", key)
			}
			return err
		})
	}
}

func TestADataNodeIsFrozen(t *testing.T) {
	c := hadooptest.Shared(t)
	wantNoLeaks(t)
	r := withClip(t, c)
	readWith(t, c, r, c.Pause)
	must(t, r.Put(t.Context(), "later", bytes.NewReader(clip)))
	wantClip(t, r, "later")
}

func TestDataNodesAreKilledMidRead(t *testing.T) {
	c := hadooptest.Shared(t)
	wantNoLeaks(t)
	r := withClip(t, c)
	c.Kill(t, readWith(t, c, r, c.Kill))
	_, err := readAll(t.Context(), r, key)
	wantDown(t, err, "no DataNode can supply", key, "hdfs fsck")
	wantDown(t, r.Check(t.Context()), "DataNode", "hdfs dfsadmin -report")
	eventually(t, "the NameNode misses them", func() bool {
		err = r.Check(t.Context())
		return strings.Contains(err.Error(), "no live DataNodes")
	})
	wantDown(t, err, "hdfs dfsadmin -report")

	// A file that is opened now knows of no replica, and must ask again.
	f, err := r.Open(t.Context(), key)
	must(t, err)
	defer f.Close()
	must(t, r.Down())
	c.Start(t, hadooptest.DataNode1)
	eventually(t, "the open file can be read", func() bool {
		_, err := f.ReadAt(make([]byte, 1), midway)
		return err == nil
	})
}

func TestAReadObeysItsContext(t *testing.T) {
	c := hadooptest.Shared(t)
	r := withClip(t, c)
	c.Pause(t, hadooptest.DataNode1)
	c.Pause(t, hadooptest.DataNode2)
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := readAll(ctx, r, key); !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, storage.ErrDown) {
		t.Errorf("got %v", err)
	}
}

// replicasOf finds the files in which DataNodes keep a block.
func replicasOf(t *testing.T, c *hadooptest.Cluster, block []byte) (files []string) {
	c.Setenv(t)
	must(t, filepath.WalkDir(os.Getenv("HADOOP_CONF_DIR")+"/../data", func(name string, entry fs.DirEntry, _ error) error {
		if info, err := entry.Info(); err == nil && info.Size() == int64(len(block)) {
			if content, _ := os.ReadFile(name); bytes.Equal(content, block) {
				files = append(files, name)
			}
		}
		return nil
	}))
	if len(files) != 2 {
		t.Fatalf("found the block in %q", files)
	}
	return files
}

func TestACorruptReplicaIsPassedOver(t *testing.T) {
	c := hadooptest.Shared(t)
	wantNoLeaks(t)
	r, content := open(t, c.URL()), make([]byte, 1<<20)
	rand.Read(content)
	must(t, r.Put(t.Context(), key, bytes.NewReader(content)))
	replicas := replicasOf(t, c, content)
	spoil := func(replica int, offset int64) {
		f, err := os.OpenFile(replicas[replica], os.O_WRONLY, 0)
		must(t, err)
		_, err = f.WriteAt([]byte{^content[offset]}, offset)
		must(t, errors.Join(err, f.Close()))
	}

	// Whichever replica is read first, it is bad somewhere.
	spoil(0, 300_000)
	spoil(1, 600_000)
	if got, err := readAll(t.Context(), r, key); err != nil || !bytes.Equal(got, content) {
		t.Errorf("read %d bytes, perhaps wrong ones: %v", len(got), err)
	}
	spoil(0, 600_000)
	got, err := readAll(t.Context(), r, key)
	if wantDown(t, err, "no DataNode can supply"); !bytes.HasPrefix(content, got) {
		t.Error("corrupt bytes were returned")
	}
	must(t, r.Remove(t.Context(), key))
}
