// Package hadooptest gives tests a real Hadoop cluster, run by
// deploy/hadoop/cluster on free ports of the loopback interface.
//
// The tests of a package share a cluster, which starts when the first of them
// calls [Shared]. Their TestMain calls [Main].
package hadooptest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"hyraxtube/internal/media/mediatest"
)

// An Option adds to a cluster's NameNode and two DataNodes.
type Option string

// HA can be combined with either of the others.
const (
	YARN     Option = "--yarn"     // a ResourceManager and a NodeManager
	HA       Option = "--ha"       // a standby NameNode
	Kerberos Option = "--kerberos" // a KDC, and authentication everywhere
)

var (
	mu       sync.Mutex // guards the maps, and lets one cluster start at a time
	clusters = map[string]*Cluster{}
	failures = map[string]error{} // a cluster that cannot start is tried once
)

// Main runs a package's tests, then takes their clusters down.
func Main(m *testing.M) {
	m.Run()
	for _, c := range clusters {
		if err := c.stop(); err != nil {
			fmt.Fprintln(os.Stderr, "stopping Hadoop:", err)
			os.Exit(1)
		}
	}
}

// Shared returns the package's cluster with these options. It skips the test
// under -short, and also where Java or Hadoop's jars are missing unless
// HYRAX_REQUIRE_PROGRAMS is set.
//
// HYRAX_CLUSTER_REUSE may give the port of a running cluster, which then
// serves every test whose options it fits.
func Shared(t testing.TB, options ...Option) *Cluster {
	t.Helper()
	requireHadoop(t)
	options = slices.Sorted(slices.Values(options))
	key := fmt.Sprint(options)

	mu.Lock()
	defer mu.Unlock()
	if clusters[key] == nil && failures[key] == nil {
		if c, err := open(options); err != nil {
			failures[key] = err
		} else {
			clusters[key] = c
		}
	}
	if err := failures[key]; err != nil {
		t.Fatalf("starting Hadoop: %v", err)
	}
	return clusters[key]
}

func requireHadoop(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("Hadoop is left out of short runs")
	}
	mediatest.Program(t, "java")
	if exec.Command(script(), "fetched").Run() != nil && os.Getenv("HYRAX_REQUIRE_PROGRAMS") == "" {
		t.Skip("Hadoop is not downloaded: run deploy/hadoop/cluster fetch")
	}
}

func script() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "deploy", "hadoop", "cluster")
}

// output runs a command, and puts what it complained of into the error.
func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("cluster %s: %w\n%s", strings.Join(cmd.Args[1:], " "), err, &stderr)
	}
	return string(out), err
}
