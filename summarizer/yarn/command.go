package yarn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// askLimit bounds a question or an order about a job.
const askLimit = 40 * time.Second

// findMapred returns the path of the named program or, with no name, of the
// operator's mapred.
func findMapred(name string) (string, error) {
	path, err := exec.LookPath(cmp.Or(name, "mapred"))
	if err == nil {
		return path, nil
	} else if name != "" {
		return "", fmt.Errorf("--mapred: %w", err)
	}
	if home := os.Getenv("HADOOP_HOME"); home != "" {
		if path, err = exec.LookPath(filepath.Join(home, "bin", "mapred")); err == nil {
			return path, nil
		}
	}
	return "", errors.New("the mapred command is neither on PATH nor in $HADOOP_HOME/bin; " +
		`install Hadoop's client or give --mapred or, for the local cluster, run: eval "$(deploy/hadoop/cluster env)"`)
}

// command returns a run of one of Hadoop's programs, which lie beside mapred or
// else on PATH. Of two values for one property the later counts, so the
// operator's override the given ones.
func (c *Cluster) command(ctx context.Context, program, action string, properties []string, args ...string) *exec.Cmd {
	if program == "mapred" {
		program = c.config.Mapred
	} else if beside, err := exec.LookPath(filepath.Join(filepath.Dir(c.config.Mapred), program)); err == nil {
		program = beside
	}
	cmd := exec.CommandContext(ctx, program, action)
	for _, p := range slices.Concat([]string{"mapreduce.framework.name=yarn"}, properties, c.config.Properties) {
		cmd.Args = append(cmd.Args, "-D", p)
	}
	cmd.Args = append(cmd.Args, args...)
	cmd.Env = append(os.Environ(), "HADOOP_ROOT_LOGGER=INFO,console")
	// Asked politely, the JVM removes its temporary files.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// ask runs a short command, and returns its standard output.
func (c *Cluster) ask(ctx context.Context, program, action string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	out, err := c.command(ctx, program, action, nil, args...).Output()
	return string(out), err
}
