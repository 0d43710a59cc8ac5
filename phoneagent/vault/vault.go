// Package vault keeps other guests' encrypted copies in the storage that a
// phone's owner lends. Each is one file, and the files are all the state that
// there is, so a crash can only leave one shorter than it was going to be.
package vault

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// reserve is the free space that is left for the owner, whatever they lend.
const reserve = 1 << 30

// Vault is safe for concurrent use.
type Vault struct {
	dir   string
	quota int64
	free  func(dir string) (int64, error)

	writing sync.Mutex // is held to change the files, so that two copies never count on the same room

	mu   sync.Mutex // guards held and used
	held map[phonelink.LoanName]int64
	used int64
}

// Open returns the vault of a state directory. It changes nothing, so it may
// be used to look at that of a running agent.
func Open(state string, quota int64) (*Vault, error) {
	v := &Vault{dir: filepath.Join(state, "vault"), quota: quota, free: freeSpace, held: map[phonelink.LoanName]int64{}}
	entries, err := os.ReadDir(v.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if name, err := phonelink.ParseLoanName(entry.Name()); err == nil {
			v.recount(name)
		}
	}
	return v, nil
}

func (v *Vault) path(name phonelink.LoanName) string { return filepath.Join(v.dir, name.String()) }

// recount takes a copy's length from the disk.
func (v *Vault) recount(name phonelink.LoanName) {
	info, err := os.Stat(v.path(name))
	v.mu.Lock()
	defer v.mu.Unlock()
	v.used -= v.held[name]
	delete(v.held, name)
	if err == nil {
		v.held[name], v.used = info.Size(), v.used+info.Size()
	}
}

// Loans lists the copies.
func (v *Vault) Loans() []phonelink.Loan {
	v.mu.Lock()
	defer v.mu.Unlock()
	loans := make([]phonelink.Loan, 0, len(v.held))
	for name, held := range v.held {
		loans = append(loans, phonelink.Loan{Name: name, Held: held})
	}
	return loans
}

// Used returns how many copies there are, and their bytes.
func (v *Vault) Used() (copies int, bytes int64) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return len(v.held), v.used
}

// Room returns the bytes that can still be lent. Below zero it is the bytes
// that the owner needs back, having lowered the quota or filled the disk.
func (v *Vault) Room() int64 {
	copies, used := v.Used()
	room := v.quota - used
	if free, err := v.free(filepath.Dir(v.dir)); err == nil {
		room = min(room, free-reserve)
	} else {
		room = min(room, 0)
	}
	if copies >= phonelink.MaxLoans {
		room = min(room, 0)
	}
	return max(room, -used)
}

// Send writes a range of a copy to w.
func (v *Vault) Send(name phonelink.LoanName, span media.Extent, w io.Writer) error {
	f, err := os.Open(v.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return media.NoSuch("copy")
	} else if err != nil {
		return err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && span.Size > info.Size()-span.Offset {
		return media.NoSuch("part of that copy")
	}
	_, err = io.Copy(w, io.NewSectionReader(f, span.Offset, span.Size))
	return err
}
