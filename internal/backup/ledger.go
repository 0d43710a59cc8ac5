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
	path, holder string
	head         string          // the first lines, if they have yet to be written
	lines        map[string]bool // of earlier tries
	file         *os.File
}

// readLedger carries on the ledger in dir if that is for the same target.
func readLedger(dir, address string) (*ledger, error) {
	l := &ledger{path: filepath.Join(dir, "copied"), lines: map[string]bool{}}
	content, err := os.ReadFile(l.path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	lines := strings.Split(string(content), "\n")
	if len(lines) < 3 || lines[1] != address {
		lines = []string{newHolder(), address, ""}
		l.head = strings.Join(lines, "\n")
	}
	l.holder = lines[0]
	for _, line := range lines[2:] {
		l.lines[line] = true
	}
	return l, nil
}

func (l *ledger) open() (err error) {
	if l.head != "" {
		err = errors.Join(os.MkdirAll(filepath.Dir(l.path), 0o700), os.WriteFile(l.path, []byte(l.head), 0o600))
	}
	if err == nil {
		l.file, err = os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND, 0)
	}
	return err
}

func lineOf(f file) string { return f.key + " " + f.digest.String() }

func (l *ledger) copied(f file) bool { return l.lines[lineOf(f)] }

func (l *ledger) add(f file) error {
	_, err := fmt.Fprintln(l.file, lineOf(f))
	return err
}

func (l *ledger) close() { _ = l.file.Close() }
