package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// start runs one of the two programs until the context ends, with its output in
// a log file. If it ends sooner, so does the demo.
func (d *demo) start(ctx context.Context, logPath, program string, args ...string) error {
	path, err := filepath.Abs(filepath.Join(d.bin, program))
	if err != nil {
		return err
	}
	log, err := os.Create(logPath)
	if err != nil {
		return err
	}
	defer log.Close()

	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Stdout, cmd.Stderr = log, log
	// The user's own settings must not point the demo at a real rack or address.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "HYRAX_") || strings.HasPrefix(v, "HADOOP_") })
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 5 * time.Second
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("%w; make build writes it", err)
	}
	d.children.Go(func() error {
		_ = cmd.Wait() // ending is a fault or not by when it happens, whatever the status
		select {
		case <-ctx.Done():
			return nil
		default:
			said, _ := os.ReadFile(logPath) // the error is worth having without it
			return fmt.Errorf("%s ended early (%v):\n%s", program, cmd.ProcessState, bytes.TrimSpace(said))
		}
	})
	return nil
}

var hubAddress = regexp.MustCompile(`Guests: +(http://127\.0\.0\.1:\d+)\s`)

func (d *demo) startHub(ctx context.Context) (hub, error) {
	h, logPath := hub{adminToken: rand.Text()}, filepath.Join(d.dir, "hub.log")
	flags := []string{"--venue-net", "127.0.0.0/8"}
	if d.hadoop {
		flags = hadoopFlags()
	}
	err := d.start(ctx, logPath, "hyraxtube", append([]string{
		"serve", "--data", filepath.Join(d.dir, "hub"), "--listen", "127.0.0.1:0", "--admin-token", h.adminToken, "--summarize-every", "1s",
	}, flags...)...)
	if err != nil {
		return h, err
	}
	err = poll(ctx, func() error {
		said, err := os.ReadFile(logPath)
		if err != nil {
			return err
		}
		found := hubAddress.FindSubmatch(said)
		if found == nil {
			return fmt.Errorf("the hub has not printed its address:\n%s", said)
		}
		h.url = string(found[1])
		return nil
	})
	return h, err
}

// admit has a guest join the event, with an agent or as a browser would.
func (d *demo) admit(ctx context.Context, g *guest) (err error) {
	if err := d.makeFolders(g.Seat.String()); err != nil {
		return err
	}
	if g.habit == uploads {
		g.token, err = d.hub.join(ctx, d.event, g.Seat.String())
		return err
	}
	ctx, g.leave = context.WithCancel(ctx)
	return d.startAgent(ctx, g.Seat.String(), fmt.Sprint("--share-sensors=", d.hadoop))
}

// makeFolders makes those of a named guest's device.
func (d *demo) makeFolders(name string) error {
	return errors.Join(os.MkdirAll(filepath.Join(d.dir, name, "DCIM"), 0o700), os.MkdirAll(filepath.Join(d.dir, name, "sensors"), 0o700))
}

func (d *demo) startAgent(ctx context.Context, name string, flags ...string) error {
	in := func(file string) string { return filepath.Join(d.dir, name, file) }
	return d.start(ctx, in("agent.log"), "hyrax-agent", append([]string{
		"join", d.event.JoinURL, "--yes", "--name", name,
		"--dir", in("DCIM"), "--sensors", in("sensors"), "--state", in("state"), "--listen", "127.0.0.1:0",
	}, flags...)...)
}
