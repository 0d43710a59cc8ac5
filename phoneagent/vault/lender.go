package vault

import (
	"context"
	"io"
	"sync"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// Lender is a vault as the hub may use it: a phonelink.Lender that keeps to its
// owner's terms, and keeps the phone's status true to its room.
type Lender struct {
	vault    *Vault
	withheld func() error
	setRoom  func(int64)

	mu   sync.Mutex // guards told, and orders the calls of setRoom
	told int64
}

// Lend returns a Lender that transfers nothing while withheld returns an error.
// It calls setRoom at once, and whenever the hub should hear of a change.
func (v *Vault) Lend(withheld func() error, setRoom func(int64)) *Lender {
	l := &Lender{vault: v, withheld: withheld, setRoom: setRoom}
	l.tell(true)
	return l
}

// Watch follows the free space, as the owner uses the phone, until ctx ends.
func (l *Lender) Watch(ctx context.Context) {
	for tick := time.Tick(10 * time.Second); ; l.tell(false) {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

func (l *Lender) tell(exactly bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if room := l.vault.Room(); exactly || worthTelling(l.told, room) {
		l.told = room
		l.setRoom(room)
	}
}

// worthTelling keeps a disk that never stands still from costing airtime.
func worthTelling(told, room int64) bool {
	return max(told-room, room-told) > max(told, -told)/8
}

// Loans implements phonelink.Lender.
func (l *Lender) Loans() ([]phonelink.Loan, error) { return l.vault.Loans(), nil }

// Keep implements phonelink.Lender.
func (l *Lender) Keep(_ context.Context, name phonelink.LoanName, offset, size int64, data io.Reader) error {
	if err := l.withheld(); err != nil {
		return err
	}
	defer l.tell(true)
	return l.vault.Keep(name, offset, size, phonelink.Guard(data, l.withheld))
}

// SendLoan implements phonelink.Lender.
func (l *Lender) SendLoan(_ context.Context, name phonelink.LoanName, span media.Extent, w io.Writer) error {
	if err := l.withheld(); err != nil {
		return err
	}
	return l.vault.Send(name, span, guarded{w, l.withheld})
}

// EraseLoan implements phonelink.Lender. It costs no airtime, so no term forbids it.
func (l *Lender) EraseLoan(name phonelink.LoanName) error {
	defer l.tell(true)
	return l.vault.Erase(name)
}

type guarded struct {
	io.Writer
	withheld func() error
}

func (g guarded) Write(p []byte) (int, error) {
	if err := g.withheld(); err != nil {
		return 0, err
	}
	return g.Writer.Write(p)
}
