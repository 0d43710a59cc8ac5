package spool

import (
	"testing"

	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/storagetest"
)

func TestConformance(t *testing.T) {
	storagetest.Run(t, func(t *testing.T) storage.Rack {
		r, _ := Open(t.TempDir(), storagetest.NewRemote())
		go r.Run(t.Context())
		return r
	})
}
