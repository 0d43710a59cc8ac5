package hdfs

import (
	"bytes"
	"io"
	"net"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/hadooptest"
)

func TestAnyReadsGiveTheFilesBytes(t *testing.T) {
	r := withClip(t, hadooptest.Shared(t))
	// Lengths and offsets lie near the edges of checksums, packets and blocks.
	nearEdge := func(units ...int) *rapid.Generator[int] {
		return rapid.Custom(func(t *rapid.T) int {
			edge := rapid.SampledFrom(units).Draw(t, "unit") * rapid.IntRange(0, 2).Draw(t, "count")
			return max(0, edge+rapid.IntRange(-600, 600).Draw(t, "off"))
		})
	}
	offsets, lengths := nearEdge(512, 65536, BlockSize), nearEdge(512, 65536)
	rapid.Check(t, func(rt *rapid.T) {
		f, err := r.Open(t.Context(), key)
		must(t, err)
		defer f.Close()
		at := 0
		for range 8 {
			if rapid.Bool().Draw(rt, "seek") {
				at = offsets.Draw(rt, "offset")
				_, err := f.Seek(int64(at), io.SeekStart)
				must(t, err)
			}
			if rapid.Bool().Draw(rt, "expect") {
				f.(*file).Expect(int64(lengths.Draw(rt, "expected")))
			}
			got := make([]byte, lengths.Draw(rt, "length"))
			if _, err := io.ReadFull(f, got); err != nil || !bytes.Equal(got, clip[at:at+len(got)]) {
				rt.Fatalf("wrong bytes at %d: %v", at, err)
			}
			at += len(got)
		}
	})
}

func TestRangesShareAConnectionToADataNode(t *testing.T) {
	r := withClip(t, hadooptest.Shared(t))
	f, err := r.Open(t.Context(), key)
	must(t, err)
	defer f.Close()
	for _, length := range []int64{1, 511, 512, 65536, 65537, 1 << 20} {
		_, err := f.ReadAt(make([]byte, length), 3*length)
		must(t, err)
		raw, ok := r.dataNodes.idle.remove(func(*shelved[net.Conn]) bool { return true })
		if !ok {
			t.Fatalf("no connection was kept after a read of %d bytes", length)
		}
		r.dataNodes.idle.put(raw.RemoteAddr().String(), raw, time.Now().Add(keepAlive))
		_, err = f.ReadAt(make([]byte, length), 0)
		must(t, err)
		if again, _ := r.dataNodes.idle.remove(func(*shelved[net.Conn]) bool { return true }); again != raw {
			t.Fatalf("the connection did not serve again after a read of %d bytes", length)
		}
		must(t, raw.Close())
	}
}
