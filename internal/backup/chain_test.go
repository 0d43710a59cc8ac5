package backup

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/storage"
)

func TestLink(t *testing.T) {
	for _, c := range []struct{ name, pieces, want string }{
		{"a snapshot alone", "snapshot-5-v2", "5 to 5"},
		{"in any order", "journal-7-9 snapshot-5-v2 journal-5-7", "5 7 9 to 9"},
		{"across the snapshot", "journal-1-3 journal-3-7 snapshot-5-v2", "5 7 to 7"},
		{"a flush that landed and was repeated", "snapshot-5-v2 journal-5-7 journal-5-8", "5 7 8 to 8"},
		{"the latest snapshot", "snapshot-1-v2 journal-3-5 snapshot-5-v2", "5 to 5"},
		{"a gap", "snapshot-5-v2 journal-6-9 journal-9-11", "lacks positions 5 to 6"},
		{"no snapshot", "journal-0-3", "no snapshot"},
	} {
		var pieces []piece
		for name := range strings.FieldsSeq(c.pieces) {
			p, ok := parsePiece(storage.Entry{Key: "_catalog/h/" + name + map[byte]string{'s': ".db.gz", 'j': ".jsonl.gz"}[name[0]]})
			if !ok {
				t.Fatalf("%s is no piece", name)
			}
			pieces = append(pieces, p)
		}
		linked, err := link(pieces)
		got := fmt.Sprint(linked.snapshot.through)
		for _, s := range linked.stretches {
			got += fmt.Sprint(" ", s.through)
		}
		if got += fmt.Sprint(" to ", linked.position); err != nil && !strings.Contains(err.Error(), c.want) || err == nil && got != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, got, err, c.want)
		}
	}
}

func TestSnapshotsKeepInStepWithWrites(t *testing.T) {
	for _, c := range []struct {
		stretches int
		size      int64
		age       time.Duration
		want      bool
	}{
		{0, 1 << 10, 24 * time.Hour, false},
		{1, 1 << 10, time.Minute, false},
		{1, 1 << 30, snapshotEvery, true},
		{256, 1 << 10, time.Second, true},
		{256, 1 << 30, time.Minute, false},
	} {
		s := state{stretches: c.stretches, snapshot: piece{Entry: storage.Entry{Size: c.size}}}
		if got := s.due(c.age); got != c.want {
			t.Errorf("%+v: due = %v", c, got)
		}
	}
}
