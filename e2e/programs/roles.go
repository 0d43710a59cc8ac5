package programs

import (
	"os"
	"path/filepath"
	"testing"

	"hyraxtube/e2e/shaped"
	"hyraxtube/internal/hub/hubtest"
)

// Hub is a hyraxtube serve process, and its organiser.
type Hub struct {
	*Process
	hubtest.Client
}

// StartHub runs a hub on loopback, and returns once it is ready. Flags override its defaults.
func StartHub(t testing.TB, data string, flags ...string) Hub {
	t.Helper()
	return StartHubWith(t, nil, data, flags...)
}

// StartHubWith is StartHub with env added to the hub's environment.
func StartHubWith(t testing.TB, env []string, data string, flags ...string) Hub {
	t.Helper()
	p := Start(t, env, Path("hyraxtube"), append([]string{
		"serve", "--data", data, "--listen", "127.0.0.1:0", "--admin-token", hubtest.AdminToken,
		"--summarize-every", "100ms", "--guest-rate", "0",
	}, flags...)...)
	return Hub{p, hubtest.Client{T: t, Hub: p.Says(`Guests: +(\S+)\n`), Token: hubtest.AdminToken}}
}

// Phone is the folders of a phone, which outlast its agent's process.
type Phone struct {
	t                   testing.TB
	Camera, Logs, State string
	// Env is added to the agent's environment.
	Env []string
	// Cell, if set, is where the agent runs. Its hub must listen on the cell's network.
	Cell *shaped.Cell

	termux string // the folder of its stand-ins for Termux:API
}

// NewPhone returns a phone with nothing on it.
func NewPhone(t testing.TB) *Phone {
	return &Phone{t: t, Camera: t.TempDir(), Logs: t.TempDir(), State: t.TempDir()}
}

// Join runs the phone's agent, and returns once it is connected.
func (p *Phone) Join(e hubtest.Event, flags ...string) *Process {
	p.t.Helper()
	command, listen := []string{Path("hyrax-agent")}, "127.0.0.1"
	if p.Cell != nil {
		command, listen = append(p.Cell.Prefix(), command...), p.Cell.Addr.String()
	}
	command = append(command, "join", e.JoinURL, "--yes", "--name", "Row F",
		"--dir", p.Camera, "--sensors", p.Logs, "--state", p.State, "--listen", listen+":0")
	agent := Start(p.t, p.Env, command[0], append(command[1:], flags...)...)
	agent.Says("Connected to the hub")
	return agent
}

// Shoot moves a file into the camera folder, and returns its path there.
func (p *Phone) Shoot(path string) string {
	p.t.Helper()
	return p.move(path, p.Camera)
}

// Record moves a file among the sensor logs.
func (p *Phone) Record(path string) {
	p.t.Helper()
	p.move(path, p.Logs)
}

func (p *Phone) move(path, dir string) string {
	moved := filepath.Join(dir, filepath.Base(path))
	hubtest.Must(p.t, os.Rename(path, moved))
	return moved
}
