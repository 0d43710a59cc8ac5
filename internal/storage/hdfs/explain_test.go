package hdfs

import (
	"bytes"
	"crypto/rand"
	"net"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"hyraxtube/internal/hadooptest"
)

func TestAWrongAddressIsNamed(t *testing.T) {
	c := hadooptest.Shared(t)
	web, err := url.Parse(c.WebHDFS())
	must(t, err)
	data := netip.MustParseAddrPort(c.DataNodeAddress(hadooptest.DataNode1))
	closed, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, closed.Close())
	for address, words := range map[string]string{
		web.Host:      "not a NameNode's RPC port",
		data.String(): "not a NameNode's RPC port",
		netip.AddrPortFrom(data.Addr(), data.Port()+1).String(): "not a NameNode's RPC port", // the DataNode's own RPC
		closed.Addr().String(): "connection refused",
		"name..node:8020":      "unknown host", // no resolver is asked for such a name
	} {
		wantDown(t, open(t, "hdfs://"+address+"/hyraxtube").Check(t.Context()), address, words)
	}
}

func TestTheCommandForAMissingPermissionWorks(t *testing.T) {
	c := hadooptest.Shared(t)
	t.Setenv("HADOOP_USER_NAME", "guest-1")
	r := open(t, "hdfs://"+c.Address()+"/"+rand.Text()+"/North stand's")
	err := r.Check(t.Context())
	wantDown(t, err, "guest-1", r.location.root, "-mkdir", "-chown")

	must(t, os.Unsetenv("HADOOP_USER_NAME"))
	c.Setenv(t)
	if out, err := exec.Command("sh", "-c", strings.Split(err.Error(), "`")[1]).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	must(t, r.Check(t.Context()))
}

func TestARackThatRefusesWritesIsStillRead(t *testing.T) {
	c := hadooptest.Shared(t)
	for name, test := range map[string]struct {
		cause string // a command, in which ROOT stands for the rack
		words []string
	}{
		"safe mode":   {"dfsadmin -safemode enter", []string{"safe mode", "hdfs dfsadmin -safemode leave"}},
		"space quota": {"dfsadmin -setSpaceQuota 60m ROOT", []string{"quota is used up", "-setSpaceQuota"}},
		"name quota":  {"dfsadmin -setQuota 6 ROOT", []string{"quota is used up", "-setQuota"}},
		// No DataNode has room of the kind that this policy needs.
		"full": {"storagepolicies -setStoragePolicy -path ROOT -policy COLD", []string{"cluster is full", "hdfs dfsadmin -report"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := withClip(t, c)
			c.HDFS(t, strings.Fields(strings.Replace(test.cause, "ROOT", r.location.root, 1))...)
			if name == "safe mode" {
				defer c.HDFS(t, "dfsadmin", "-safemode", "leave")
				wantDown(t, r.Remove(t.Context(), key), test.words...)
			}
			wantDown(t, r.Put(t.Context(), key, bytes.NewReader(clip)), test.words...)
			must(t, r.Down())
			wantClip(t, r, key)
		})
	}
}

func TestAFileInTheRootsPlaceIsNamed(t *testing.T) {
	r := open(t, hadooptest.Shared(t).URL())
	must(t, r.Put(t.Context(), "file", strings.NewReader("")))
	wantDown(t, open(t, r.String()+"/file").Check(t.Context()), "a file and a folder")
}
