package hadooptest

import (
	"crypto/rand"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

// put stores random bytes with Hadoop's own client.
func put(t *testing.T, c *Cluster) (file, content string) {
	t.Helper()
	data := make([]byte, 1<<20)
	rand.Read(data)
	file, content = c.URL(), string(data)
	cmd := c.Command("hdfs", "dfs", "-appendToFile", "-", file)
	cmd.Stdin = strings.NewReader(content)
	if _, err := output(cmd); err != nil {
		t.Fatal(err)
	}
	return file, content
}

func wantContent(t *testing.T, c *Cluster, file, content string) {
	t.Helper()
	if got := c.HDFS(t, "dfs", "-cat", file); got != content {
		t.Errorf("-cat gave %d bytes that are not the %d stored", len(got), len(content))
	}
}

func wantText(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestAFileIsOnBothServersAndReadsBackExactly(t *testing.T) {
	onlyInSoak(t)
	c := Shared(t)
	file, content := put(t, c)
	wantContent(t, c, file, content)
	wantText(t, c.HDFS(t, "fsck", file, "-files", "-blocks", "-racks"),
		"/server-rack/"+c.DataNodeAddress(DataNode1), "/server-rack/"+c.DataNodeAddress(DataNode2))

	u, err := url.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	resp, err := http.Get(c.WebHDFS() + u.Path + "?op=OPEN")
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if got, err := io.ReadAll(resp.Body); err != nil || string(got) != content {
		t.Errorf("WebHDFS gave %s and %d other bytes: %v", resp.Status, len(got), err)
	}
}

func TestFilesOutliveFaults(t *testing.T) {
	onlyInSoak(t)
	c := Shared(t)
	file, content := put(t, c)

	c.Kill(t, NameNode)
	c.Kill(t, DataNode1)
	c.Pause(t, DataNode2)
	status, err := output(c.Command("status"))
	if err == nil {
		t.Error("status succeeded with nodes down")
	}
	wantText(t, strings.Join(strings.Fields(status), " "), "namenode1 stopped", "datanode1 stopped", "datanode2 paused")

	c.Start(t, NameNode)
	c.Start(t, DataNode1)
	wantContent(t, c, file, content)
	c.Resume(t, DataNode2)
	wantText(t, c.HDFS(t, "fsck", file, "-files", "-blocks"), "Live_repl=2")
}
