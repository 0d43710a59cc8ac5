package backup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ledger records which files a Restore has copied and read back. Its lines are
// the target's holder, the target's address, and then files. It is never synced:
// a line that is lost costs only a second copy.
type ledger struct {
	holder string
	lines  map[string]bool // of earlier tries
	file   *os.File
}

// openLedger carries on the ledger in dir if that is for the same target.
func openLedger(dir, address string) (l *ledger, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "copied")
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	l = &ledger{lines: map[string]bool{}}
	lines := strings.Split(string(content), "\n")
	if len(lines) < 3 || lines[1] != address {
		lines = []string{newHolder(), address, ""}
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			return nil, err
		}
	}
	l.holder = lines[0]
	for _, line := range lines[2:] {
		l.lines[line] = true
	}
	l.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return l, err
}

func lineOf(f file) string { return f.key + " " + f.digest.String() }

func (l *ledger) copied(f file) bool { return l.lines[lineOf(f)] }

func (l *ledger) add(f file) error {
	_, err := fmt.Fprintln(l.file, lineOf(f))
	return err
}

func (l *ledger) close() { _ = l.file.Close() }
