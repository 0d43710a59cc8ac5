package hadooptest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"hyraxtube/internal/media/mediatest"
)

// processesIn returns the command lines that name a cluster's directory.
func processesIn(t *testing.T, dir string) (found []string) {
	t.Helper()
	out, err := exec.Command(mediatest.Program(t, "ps"), "-Aww", "-o", "args=").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, dir+"/") {
			found = append(found, line)
		}
	}
	return found
}

func TestAKilledTestLeavesNothingBehind(t *testing.T) {
	if os.Getenv("HYRAX_TEST_VICTIM") != "" {
		fmt.Println(Shared(t).dir)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	requireHadoop(t)
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), "HYRAX_TEST_VICTIM=1", "HYRAX_CLUSTER_REUSE=")
	victim.Stderr = t.Output() // the keeper shares it, so Wait waits for the keeper too
	stdin, _ := victim.StdinPipe()
	defer stdin.Close()
	stdout, _ := victim.StdoutPipe()
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	said := bufio.NewReader(stdout)
	line, _ := said.ReadString('\n')
	dir := strings.TrimSpace(line)
	if !filepath.IsAbs(dir) {
		rest, _ := io.ReadAll(said)
		t.Fatalf("%s%s%v", line, rest, victim.Wait())
	}
	before := processesIn(t, dir)
	if err := victim.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = victim.Wait()

	if _, err := os.Stat(dir); err == nil {
		t.Errorf("%s remains", dir)
	}
	if after := processesIn(t, dir); len(before) != 3 || len(after) != 0 {
		t.Errorf("%d processes ran, want 3; these remain: %q", len(before), after)
	}
}

func TestUpRefusesWhatIsNotItsOwn(t *testing.T) {
	requireHadoop(t)
	first, claim, err := claimPorts()
	if err != nil {
		t.Fatal(err)
	}
	defer claim.Close()
	taken := first + portCount - 1
	occupied := t.TempDir()
	kept := filepath.Join(occupied, "data")
	if err := os.WriteFile(kept, nil, 0o600); err != nil {
		t.Fatal(err)
	}

	for want, c := range map[string]*Cluster{
		"Port " + strconv.Itoa(taken): {port: taken, dir: t.TempDir()},
		"are not a cluster's":         {port: first, dir: occupied},
	} {
		if _, err := output(c.Command("up")); err == nil {
			t.Errorf("up succeeded, want %q", want)
		} else {
			wantText(t, err.Error(), want)
		}
		c.run(t, "down")
	}
	if _, err := os.Stat(kept); err != nil {
		t.Error(err)
	}
}

func TestDownSparesAProcessThatTookOverAnID(t *testing.T) {
	requireHadoop(t)
	c := &Cluster{port: 20000, dir: t.TempDir()}
	other := exec.Command("cat")
	stdin, _ := other.StdinPipe()
	if err := other.Start(); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(c.dir, fstest.MapFS{"hyrax-cluster": {}, "pids/namenode1": {Data: fmt.Appendln(nil, other.Process.Pid)}}); err != nil {
		t.Fatal(err)
	}
	c.run(t, "down")
	stdin.Close()
	if err := other.Wait(); err != nil {
		t.Errorf("the other process ended with %v", err)
	}
}

func TestOnlyThePhonesAddressIsOnThePhoneRack(t *testing.T) {
	topology := filepath.Join(filepath.Dir(script()), "conf", "topology")
	got, err := output(exec.Command(topology, "127.0.0.1", "127.0.0.2", "127.0.0.20"))
	if want := "/server-rack\n/phone-rack\n/server-rack\n"; got != want || err != nil {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
