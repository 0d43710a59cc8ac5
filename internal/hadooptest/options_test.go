package hadooptest

import (
	"os"
	"strings"
	"testing"
)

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
