package hdfs

import (
	"testing"

	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/storagetest"
)

func TestMain(m *testing.M) { hadooptest.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, url string) *Rack {
	t.Helper()
	r, err := Open(url)
	must(t, err)
	t.Cleanup(func() { must(t, r.Close()) })
	return r
}

func TestConformance(t *testing.T) {
	c := hadooptest.Shared(t)
	storagetest.Run(t, func(t *testing.T) storage.Rack {
		r := open(t, c.URL())
		must(t, r.Check(t.Context()))
		return r
	})
}
