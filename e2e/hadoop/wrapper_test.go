package hadoop_test

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"hyraxtube/internal/hadooptest"
)

// These test deploy/hadoop/cluster itself. They are here to share this package's clusters.

func TestACommandKeepsItsExitStatusAndItsOutputClean(t *testing.T) {
	c := hadooptest.Shared(t)
	out, err := c.Command("hdfs", "dfs", "-cat", c.URL()).Output()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || exit.ExitCode() != 1 || len(out) > 0 {
		t.Fatalf("got %q and %v, want no output and status 1", out, err)
	}
	wantText(t, string(exit.Stderr), "No such file")
}

// The job's mapper prints the listening sockets, so it sees those of the job's
// own master too.
func TestAStreamingJobRunsWithEverythingOnLoopback(t *testing.T) {
	c := hadooptest.Shared(t, hadooptest.YARN)
	if _, err := exec.LookPath("ss"); err != nil {
		t.Skip("ss is not installed")
	}
	cmd := exec.Command("sh", "-ec", `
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
		hdfs dfs -cat "$1/out/part-*"`, "sh", c.URL())
	var said strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = t.TempDir(), append(os.Environ(), c.Env()...), &said
	if out, err := cmd.Output(); err != nil || strings.TrimSpace(string(out)) != "127.0.0.1" {
		t.Errorf("the cluster listens on %q: %v\n%s", out, err, &said)
	}
}
