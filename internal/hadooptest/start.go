package hadooptest

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// open returns the cluster that HYRAX_CLUSTER_REUSE names if that fits, and
// otherwise a new one.
func open(options []Option) (*Cluster, error) {
	reuse := os.Getenv("HYRAX_CLUSTER_REUSE")
	if reuse == "" {
		return start(options)
	}
	port, err := strconv.Atoi(reuse)
	if err != nil {
		return nil, fmt.Errorf("HYRAX_CLUSTER_REUSE is not a port: %w", err)
	}
	c := &Cluster{port: port, dir: os.Getenv("HYRAX_CLUSTER_DIR"), options: options, stop: func() error { return nil }}
	status, err := output(c.Command("status"))
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, status)
	}
	runs := func(node Node) bool { return strings.Contains(status, string(node)) }
	if runs(NameNode2) != c.has(HA) || runs(KDC) != c.has(Kerberos) || c.has(YARN) && !runs(NodeManager) {
		return start(options)
	}
	return c, c.readEnv()
}

// keeper starts a cluster, and takes it down when its standard input ends.
// That happens however the test binary exits. The subshell takes the SIGPIPE
// if nobody is left to read.
const keeper = `
said=$("$0" up "$@" 2>&1) && said=up
(printf %s "$said")
exec >&-
read -r _
"$0" down && rm -r "$HYRAX_CLUSTER_DIR"`

func start(options []Option) (*Cluster, error) {
	port, claim, err := claimPorts()
	if err != nil {
		return nil, err
	}
	c := &Cluster{port: port, options: options}
	if c.dir, err = os.MkdirTemp("", "hyrax-cluster-"); err != nil {
		return nil, errors.Join(err, claim.Close())
	}

	cmd := exec.Command("sh", "-c", keeper, script())
	for _, option := range options {
		cmd.Args = append(cmd.Args, string(option))
	}
	cmd.Env, cmd.Stderr = c.scriptEnv(), os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of Ctrl-C
	lifeline, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, errors.Join(err, claim.Close(), os.Remove(c.dir))
	}
	c.stop = func() error { return errors.Join(lifeline.Close(), cmd.Wait(), claim.Close()) }

	said, err := io.ReadAll(stdout)
	if err == nil && string(said) != "up" {
		err = errors.New(string(said))
	}
	if err == nil {
		err = c.readEnv()
	}
	if err != nil {
		return nil, errors.Join(err, c.stop())
	}
	return c, nil
}

// portCount is how many ports a cluster may take. It leaves the last unused.
const portCount = 30

// claimPorts finds a free run of ports below those that the system hands out.
// Listening on the last keeps other test binaries from choosing the same run.
func claimPorts() (first int, claim net.Listener, err error) {
	for _, slot := range rand.Perm(400) {
		first = 20000 + slot*portCount
		if claim, err = net.Listen("tcp", loopback(first+portCount-1)); err != nil {
			continue
		}
		if err = checkFree(first, portCount-1); err == nil {
			return first, claim, nil
		}
		_ = claim.Close()
	}
	return 0, nil, fmt.Errorf("no %d ports in a row are free: %w", portCount, err)
}

func checkFree(first, count int) error {
	for i := range count {
		l, err := net.Listen("tcp", loopback(first+i))
		if err != nil {
			return err
		}
		_ = l.Close()
	}
	return nil
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

func (c *Cluster) has(option Option) bool { return slices.Contains(c.options, option) }

// readEnv reads the lines of "cluster env", in which only PATH needs expanding.
func (c *Cluster) readEnv() error {
	out, err := output(c.Command("env"))
	for line := range strings.Lines(out) {
		variable := strings.TrimPrefix(strings.TrimSpace(line), "export ")
		c.env = append(c.env, strings.Replace(variable, `"$PATH"`, os.Getenv("PATH"), 1))
	}
	return err
}
