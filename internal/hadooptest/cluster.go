package hadooptest

import (
	"crypto/rand"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A Cluster is a running Hadoop. Its superuser is the user who runs the tests
// or, with [Kerberos], the principal whose keytab [Cluster.Env] names.
type Cluster struct {
	port    int
	dir     string
	options []Option
	env     []string
	stop    func() error
}

// Address returns the first NameNode's host and port.
func (c *Cluster) Address() string { return loopback(c.port) }

// WebHDFS returns the URL to which a path is added to reach it over HTTP.
func (c *Cluster) WebHDFS() string { return "http://" + loopback(c.port+1) + "/webhdfs/v1" }

// URL returns the hdfs:// URL of a directory that no other call returns and
// that does not exist yet. With [HA] its host is the nameservice, which a
// client looks up in HADOOP_CONF_DIR.
func (c *Cluster) URL() string {
	host := c.Address()
	if c.has(HA) {
		host = "hyrax"
	}
	return "hdfs://" + host + "/tests/" + rand.Text()
}

// Env returns what to add to a client's environment: HADOOP_CONF_DIR, and a
// PATH that has hdfs, mapred, yarn and hadoop. With [Kerberos] there are also
// KRB5_CONFIG and KRB5_CLIENT_KTNAME, a keytab that holds hyrax@HYRAX.TEST.
func (c *Cluster) Env() []string { return slices.Clone(c.env) }

// Setenv sets the variables of [Cluster.Env] for the length of a test.
func (c *Cluster) Setenv(t testing.TB) {
	for _, variable := range c.env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

// HDFS runs Hadoop's own hdfs command, which must succeed, and returns its
// standard output. Each call starts a JVM.
func (c *Cluster) HDFS(t testing.TB, args ...string) string {
	t.Helper()
	return c.run(t, append([]string{"hdfs"}, args...)...)
}

// Command returns a run of deploy/hadoop/cluster on this cluster.
func (c *Cluster) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(script(), args...)
	cmd.Env = c.scriptEnv()
	return cmd
}

func (c *Cluster) scriptEnv() []string {
	return append(os.Environ(), "HYRAX_CLUSTER_PORT="+strconv.Itoa(c.port), "HYRAX_CLUSTER_DIR="+c.dir)
}

func (c *Cluster) run(t testing.TB, args ...string) string {
	t.Helper()
	out, err := output(c.Command(args...))
	if err != nil {
		t.Fatal(err)
	}
	return out
}
