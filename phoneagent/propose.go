package phoneagent

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
)

// propose returns the membership that the options ask for, without storing it.
// There is a welcome only if the state directory did not know the join code.
func (a *agent) propose(welcome *phonelink.Welcome) (ledger.Membership, error) {
	m := a.ledger.Membership()
	terms := rules.Terms{
		Dir:   cmp.Or(a.Dir, m.Rules.Dir, usualCameraFolder()),
		Hours: cmp.Or(a.Hours, m.Rules.Hours, rules.DefaultHours),
		Ask:   a.Ask,

		ShareSensors: (a.ShareSensors || m.Rules.ShareSensors) && !a.WithdrawSensors,
		OffMap:       (a.OffMap || m.Rules.OffMap) && !a.OnMap,
	}
	if !a.StopLending {
		terms.Lend = cmp.Or(a.Lend, m.Rules.Lend)
	}
	// A folder that was agreed on may be unmounted; a new one may be misspelt.
	if !m.Joined() || terms.Dir != m.Rules.Dir {
		if err := checkCameraFolder(terms.Dir, a.State); err != nil {
			return m, err
		}
	}
	if welcome != nil {
		switch {
		case !m.Joined():
			m.Credential, m.Rules.Joined = rand.Text(), welcome.Now
		case a.Hub.Secret != "" && m.Admitted && m.Briefing.Guest != welcome.Briefing.Guest:
			return m, media.Errorf(media.ErrInvalid, "in this event, %s belongs to another guest, %q. To be that guest in a browser, run hyrax-agent link; "+
				"to be %q here, give this link its own --state", a.State, m.Briefing.Name, welcome.Briefing.Name)
		}
		if !m.Admitted {
			m.Briefing = welcome.Briefing
		}
		m.Rules.Event, m.Rules.Offset = welcome.Event, rules.ClockOffset(welcome.Now, time.Now())
	}
	m.Hub, m.Base, m.Code, m.Secret = a.Hub.Key, a.Hub.Base, a.Hub.Code, a.Hub.Secret
	m.OffWall, m.Connected = cmp.Or(a.OffWall, m.OffWall), false
	// The device's own name might give away its owner's.
	m.Name = cmp.Or(strings.TrimSpace(a.Name), m.Name, "guest-"+strings.ToLower(rand.Text()[:4]))
	m.Rules.Terms = terms
	return m, nil
}

func checkCameraFolder(dir, state string) error {
	if dir == "" {
		return media.Errorf(media.ErrInvalid, "no camera folder was found; name one with --dir (in Termux, run termux-setup-storage first)")
	}
	info, err := os.Stat(dir)
	if err != nil {
		return media.Errorf(media.ErrInvalid, "the camera folder %s: %w", dir, cause(err))
	}
	if !info.IsDir() {
		return media.Errorf(media.ErrInvalid, "--dir: %s is not a folder", dir)
	}
	if stateInfo, err := os.Stat(state); err == nil && os.SameFile(info, stateInfo) {
		return media.Errorf(media.ErrInvalid, "--state and --dir must be different folders")
	}
	return nil
}

// usualCameraFolder returns where Termux, Android or Windows keeps the camera's files, or "".
func usualCameraFolder() string {
	home, _ := os.UserHomeDir() // without one, only Android's own path is absolute
	for _, dir := range []string{
		filepath.Join(home, "storage", "dcim"),
		"/storage/emulated/0/DCIM",
		filepath.Join(home, "DCIM"),
		filepath.Join(home, "Pictures", "Camera Roll"),
	} {
		if info, err := os.Stat(dir); err == nil && info.IsDir() && filepath.IsAbs(dir) {
			return dir
		}
	}
	return ""
}
