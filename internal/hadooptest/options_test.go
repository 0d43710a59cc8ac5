package hadooptest

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// shell runs a script with the environment that a client of the cluster has.
func shell(t *testing.T, c *Cluster, script string, args ...string) string {
	t.Helper()
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), c.Env()...)
	out, err := output(cmd)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// The job's mapper prints the listening sockets, so it sees those of the job's
// own master too.
func TestAStreamingJobRunsWithEverythingOnLoopback(t *testing.T) {
	c := Shared(t, YARN)
	if _, err := exec.LookPath("ss"); err != nil {
		t.Skip("ss is not installed")
	}
	out := shell(t, c, `
		cat >mapper <<-'END'
			ss -Hltnp | while read -r _ _ _ address _ owner; do
				pid=${owner#*pid=}
				ps -ww -o args= -p "${pid%%,*}" 2>/dev/null | grep -F "$1" >/dev/null && echo "${address%:*}"
			done
			cat >/dev/null
		END
		echo | hdfs dfs -appendToFile - "$1/in"
		mapred streaming -files mapper -D mapreduce.job.maps=1 -input "$1/in" -output "$1/out" \
			-mapper "sh mapper ${HADOOP_CONF_DIR%conf}" -reducer uniq >&2
		hdfs dfs -cat "$1/out/part-*"`, c.URL())
	if got := strings.TrimSpace(out); got != "127.0.0.1" {
		t.Errorf("the cluster listens on %q", got)
	}
}

// onlyInSoak is for a test of what the rack's own tests put the cluster through too.
func onlyInSoak(t *testing.T) {
	t.Helper()
	if os.Getenv("HYRAX_SOAK") == "" {
		t.Skip("make soak runs this")
	}
}

func TestASecureClusterFailsOver(t *testing.T) {
	onlyInSoak(t)
	c := Shared(t, HA, Kerberos)
	file, content := put(t, c)
	c.Failover(t)
	wantText(t, strings.Join(strings.Fields(c.run(t, "status")), " "), "namenode2 running, active")
	c.Kill(t, NameNode2)
	c.Failover(t)
	wantContent(t, c, file, content)

	_, err := output(c.Command("hdfs", "dfs", "-D", "hadoop.security.authentication=simple", "-ls", "/"))
	if err == nil {
		t.Fatal("a client with no ticket was let in")
	}
	wantText(t, err.Error(), "SIMPLE authentication is not enabled")
}
