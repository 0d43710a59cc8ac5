package hubtest

import (
	"os"
	"path/filepath"

	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent/vault"
)

// Lend has the phone lend up to quota bytes, from the agent's own kind of vault.
// Call it while the phone is not connected. The vault outlasts a new quota.
func (p *Phone) Lend(quota int64) *Phone {
	p.t.Helper()
	if p.state == "" {
		p.state = p.t.TempDir()
	}
	v, err := vault.Open(p.state, quota)
	Must(p.t, err)
	p.Lender = v.Lend((&answers{Phone: p}).Withheld, func(room int64) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.Status.Room = room
		p.announce()
	})
	return p
}

// LentFiles returns the paths of the copies, whole or not, that the phone keeps for others.
func (p *Phone) LentFiles() (paths []string) {
	dir := filepath.Join(p.state, "vault")
	entries, _ := os.ReadDir(dir) // there is none before the first copy
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

// answering returns what answers the hub for one call.
func (p *Phone) answering() phonelink.Phone {
	if p.Lender == nil {
		return &answers{Phone: p}
	}
	return struct {
		phonelink.Phone
		phonelink.Lender
	}{&answers{Phone: p}, p.Lender}
}
