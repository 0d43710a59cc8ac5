package programs

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"hyraxtube/internal/hub/hubtest"
)

// Run runs a command of the agent's on the phone, and checks its exit status and
// that what it prints matches some patterns. It returns what was printed.
func (p *Phone) Run(status int, args []string, patterns ...string) string {
	p.t.Helper()
	command := []string{Path("hyrax-agent"), "--state", p.State}
	if p.Cell != nil {
		command = append(p.Cell.Prefix(), command...)
	}
	cmd := exec.CommandContext(p.t.Context(), command[0], append(command[1:], args...)...)
	cmd.Env = append(os.Environ(), p.Env...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		p.t.Fatalf("%q ended with %v, want status %d:\n%s", args, err, status, out)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).Match(out) {
			p.t.Errorf("%q did not print %q:\n%s", args, pattern, out)
		}
	}
	return string(out)
}

// SetBattery has a stand-in for Termux:API give a reading from now on.
func (p *Phone) SetBattery(percent int, charging bool) {
	plugged := map[bool]string{true: "PLUGGED_USB", false: "UNPLUGGED"}[charging]
	p.answer("termux-battery-status", fmt.Sprintf(`{"percentage": %d, "plugged": %q}`, percent, plugged))
}

// SetWiFi is SetBattery for the access point, or with "" for mobile data.
func (p *Phone) SetWiFi(bssid string, signal int) {
	state := map[bool]string{true: "COMPLETED", false: "DISCONNECTED"}[bssid != ""]
	p.answer("termux-wifi-connectioninfo", fmt.Sprintf(`{"bssid": %q, "rssi": %d, "link_speed_mbps": 144, "supplicant_state": %q}`, bssid, signal, state))
}

// answer must first be called before the agent starts.
func (p *Phone) answer(command, object string) {
	if p.termux == "" {
		p.termux = p.t.TempDir()
		p.Env = append(p.Env, "PATH="+p.termux+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	path := filepath.Join(p.termux, command)
	hubtest.Must(p.t, os.WriteFile(path+".new", []byte("#!/bin/sh\necho '"+object+"'\n"), 0o700)) //nolint:gosec // it is a program
	hubtest.Must(p.t, os.Rename(path+".new", path))
}

// Wait returns the program's exit status, once it has ended by itself.
func (p *Process) Wait() int {
	p.t.Helper()
	hubtest.Eventually(p.t, "the program ends", func() bool {
		select {
		case <-p.exited:
			return true
		default:
			return false
		}
	})
	return p.cmd.ProcessState.ExitCode()
}
