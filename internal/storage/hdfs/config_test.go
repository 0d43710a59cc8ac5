package hdfs

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/colinmarc/hdfs/v2/hadoopconf"
)

func TestLocationOf(t *testing.T) {
	conf := hadoopconf.HadoopConf{
		"fs.defaultFS": "hdfs://pair", "dfs.nameservices": "pair, bare", "dfs.ha.namenodes.pair": "a,b",
		"dfs.namenode.rpc-address.pair.a": "a:1", "dfs.namenode.rpc-address.pair.b": "b:2",
	}
	for url, want := range map[string]string{
		"hdfs://host:9000/a/b": "hdfs://host:9000/a/b host:9000",
		"HDFS://host//a/./b/":  "hdfs://host:8020/a/b host:8020",
		"hdfs://[::1]/a b":     "hdfs://[::1]:8020/a%20b [::1]:8020",
		"hdfs://pair/a":        "hdfs://pair/a a:1 b:2",
		"hdfs:///a":            "hdfs://pair/a a:1 b:2",
	} {
		l, err := locationOf(url, conf)
		if got := l.String() + " " + strings.Join(l.nameNodes, " "); err != nil || got != want {
			t.Errorf("%s: got %q and %v, want %q", url, got, err, want)
		}
		if again, err := locationOf(l.String(), conf); err != nil || again.String() != l.String() {
			t.Errorf("%s is not a normal form: %v, %v", l, again, err)
		}
	}
	for url, want := range map[string]string{
		"webhdfs://host/a": "write it as", "hdfs:host/a": "write it as", "hdfs://host:port/a": "write it as",
		"hdfs://me@host/a": "write it as", "hdfs://host/a?b": "write it as",
		"hdfs://host": "must name a folder", "hdfs://host/a/..": "must name a folder", "hdfs:/host:8020/a": "colon",
		"hdfs://host:70000/a": "port from 1", "hdfs://:8020/a": "needs a host", "hdfs://bare/a": "nameservice bare",
	} {
		if _, err := locationOf(url, conf); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
	if _, err := locationOf("hdfs:///a", nil); err == nil || !strings.Contains(err.Error(), "fs.defaultFS") {
		t.Errorf("with no configuration: %v", err)
	}
}

func TestAMissingConfigurationIsNamed(t *testing.T) {
	t.Setenv("HADOOP_CONF_DIR", filepath.Join(t.TempDir(), "mistyped"))
	if _, err := Open("hdfs://127.0.0.1/a"); err == nil || !strings.Contains(err.Error(), "HADOOP_CONF_DIR") {
		t.Errorf("got %v", err)
	}
}
