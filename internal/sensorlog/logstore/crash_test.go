package logstore_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"hyraxtube/internal/sensorlog/logstore"
)

// twoBlocks returns a live file that holds two seconds, and where the second begins.
func twoBlocks(t *testing.T) (file []byte, middle int) {
	t.Helper()
	dir := t.TempDir()
	for i := range 2 {
		middle = len(file)
		s := open(t, dir)
		record(t, s, steady(float64(i), float64(i+1), 10, 1))
		must(t, s.Close())
		var err error
		file, err = os.ReadFile(filepath.Join(dir, "live.hsl"))
		must(t, err)
	}
	return file, middle
}

func dirWith(t *testing.T, live []byte) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "live.hsl"), live, 0o600))
	return dir
}

func TestTornTailLosesOnlyTheTail(t *testing.T) {
	file, middle := twoBlocks(t)
	for cut := 0; cut < len(file); cut += 3 {
		survivors := 0
		if cut >= middle {
			survivors = 10
		}
		// Some file systems keep the length and lose the bytes.
		dir := dirWith(t, append(file[:cut:cut], bytes.Repeat([]byte{0xff}, cut%2*200)...))
		s := open(t, dir)
		expect(t, s, 0, 9, survivors, 1)
		record(t, s, steady(5, 6, 10, 1))
		must(t, s.Close())
		expect(t, open(t, dir), 0, 9, survivors+10, 1)
	}
}

func TestDamageLosesOnlyItsBlock(t *testing.T) {
	file, middle := twoBlocks(t)
	for i := len("HYRAXSL1"); i < middle; i++ {
		damaged := bytes.Clone(file)
		damaged[i] ^= 0x10
		s := open(t, dirWith(t, damaged))
		expect(t, s, 0, 1, 0, 1)
		expect(t, s, 1, 2, 10, 1)
	}
}

func TestNewerVersionIsRefusedUntouched(t *testing.T) {
	newer := []byte("HYRAXSL\x02 and whatever follows")
	dir := dirWith(t, newer)
	if _, err := logstore.Open(dir); !errors.Is(err, logstore.ErrNewer) {
		t.Errorf("Open gave %v", err)
	}
	if now, _ := os.ReadFile(filepath.Join(dir, "live.hsl")); !bytes.Equal(now, newer) {
		t.Errorf("the file became %q", now)
	}
}

func TestReadableAtOnceAndOnDiskSoon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := open(t, dir)
		record(t, s, steady(0, 1, 10, 1))
		expect(t, s, 0, 1, 10, 1)
		<-time.After(6 * time.Second)
		expect(t, open(t, dir), 0, 1, 10, 1) // as after a crash: s is not closed

		must(t, s.Close())
		if err := s.AddSample(at(2), 0, 0, 0); !errors.Is(err, os.ErrClosed) {
			t.Errorf("adding to a closed store gave %v", err)
		}
	})
}
