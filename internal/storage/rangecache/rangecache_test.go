package rangecache

import (
	"testing"

	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/storagetest"
)

func TestConformance(t *testing.T) {
	for name, size := range map[string]int64{"Roomy": 64 << 20, "TooSmallForAPiece": 1} {
		t.Run(name, func(t *testing.T) {
			storagetest.Run(t, func(t *testing.T) storage.Rack { return newCache(t, storagetest.NewRemote(), size) })
		})
	}
}

func newCache(t *testing.T, rack storage.Rack, size int64) *Rack {
	t.Helper()
	c, err := New(rack, t.TempDir(), size)
	if err != nil {
		t.Fatal(err)
	}
	return c
}
