package disk_test

import (
	"os"
	"path/filepath"
	"testing"

	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/disk"
	"hyraxtube/internal/storage/storagetest"
)

func TestConformance(t *testing.T) {
	storagetest.Run(t, func(t *testing.T) storage.Rack {
		rack, err := disk.Open(filepath.Join(t.TempDir(), "new", "rack"))
		if err != nil {
			t.Fatal(err)
		}
		return rack
	})
}

func TestOpenClearsWhatACrashLeft(t *testing.T) {
	dir := t.TempDir()
	if _, err := disk.Open(dir); err != nil {
		t.Fatal(err)
	}
	stray := filepath.Join(dir, "_staging", "half")
	if err := os.WriteFile(stray, []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := disk.Open(dir); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(stray); err == nil {
		t.Error("the half-written file is still there")
	}
}
