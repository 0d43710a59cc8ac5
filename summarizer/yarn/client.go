package yarn

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// submitLimit ends the wait for a ResourceManager that takes a call and
	// never answers, of which the client says nothing.
	submitLimit = 90 * time.Second
	// callLimit bounds a question or an order about a job.
	callLimit = 40 * time.Second
)

var errSilent = errors.New("no answer")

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
	return "", errors.New("Hadoop's mapred command is neither on PATH nor in $HADOOP_HOME/bin; " + //nolint:staticcheck // a name
		`give its path with --mapred or, for the local cluster, run: eval "$(deploy/hadoop/cluster env)"`)
}

// mapred returns a run of one of mapred's commands. Of two values for one
// property the later counts, so the operator's override the given ones.
func (c *Cluster) mapred(ctx context.Context, command string, properties []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.config.Mapred, command)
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

// stream runs a job's client to its end, which need not be the job's.
func (c *Cluster) stream(ctx context.Context, properties, args []string) (t transcript, err error) {
	ctx, giveUp := context.WithCancelCause(ctx)
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer giveUp(nil)
	silence := time.AfterFunc(submitLimit, func() { giveUp(errSilent) })
	defer silence.Stop()

	cmd := c.mapred(ctx, "streaming", properties, args...)
	log, w := io.Pipe()
	cmd.Stdout, cmd.Stderr = w, w
	exit := make(chan error, 1)
	helpers.Go(func() {
		exit <- cmd.Run()
		_ = w.Close()
	})
	for lines := bufio.NewReader(log); ; {
		line, err := lines.ReadString('\n')
		before := t
		if t.read(strings.TrimSuffix(line, "\n"), time.Now()); t.hopeless() {
			giveUp(errSilent)
		}
		if t.url != before.url {
			silence.Stop()
			c.config.Say(fmt.Sprintf("Submitted %s: %s", t.application(), t.url))
		}
		if job := t.job; t.started && !before.started {
			c.config.Progress(0)
			helpers.Go(func() { c.followCounter(ctx, job) })
		}
		if err != nil {
			break
		}
	}
	if err = <-exit; err != nil {
		err = cmp.Or(context.Cause(ctx), err)
	}
	return t, err
}

// followCounter reports how many items have been mapped, until ctx ends. The
// client's own percentage would not do: it counts lines that wait in a pipe.
func (c *Cluster) followCounter(ctx context.Context, job string) {
	for pause := 3 * time.Second; ; {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		began := time.Now()
		out, err := c.job(ctx, "-counter", job, counterGroup, mappedCounter)
		if mapped, notNumber := strconv.Atoi(strings.TrimSpace(string(out))); err == nil && notNumber == nil {
			c.config.Progress(mapped)
		}
		pause = 3 * time.Since(began) // each question starts a JVM, and a hub may be sharing this machine
	}
}

func (c *Cluster) job(ctx context.Context, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	return c.mapred(ctx, "job", nil, args...).Output()
}

// abandon ends a job whose client has gone. A job that is cut short leaves
// files outside the rack, and empty folders that a rack cannot see, so
// Hadoop's own command removes those.
func (c *Cluster) abandon(ctx context.Context, t transcript, f folder) error {
	if t.job != "" && !t.ended {
		c.config.Say("Ending " + t.application())
		if out, err := c.job(ctx, "-kill", t.job); err != nil && !strings.Contains(string(out), "Could not find job") {
			return fmt.Errorf("the job may still be running; end it with: yarn application -kill %s", t.application())
		}
	}
	if t.staging == "" && t.job == "" {
		return nil
	}
	left := []string{f.path(outputFolder)}
	if t.staging != "" && !t.ended {
		left = append(left, t.staging)
	}
	hadoop, err := exec.LookPath(filepath.Join(filepath.Dir(c.config.Mapred), "hadoop"))
	if err != nil {
		hadoop = "hadoop"
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	if err := exec.CommandContext(ctx, hadoop, append([]string{"fs", "-rm", "-r", "-f", "-skipTrash"}, left...)...).Run(); err != nil {
		return fmt.Errorf("files may be left in %s: hadoop fs -rm: %w", strings.Join(left, " and "), err)
	}
	return nil
}
