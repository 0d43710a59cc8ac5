// Package ledger is an agent's durable state: the event that it joined, what it
// found in each file, and the feed that it offers the hub.
//
// The agent keeps everything but hashes and previews in memory, and opens the
// database only for the length of a transaction. That lets other processes
// Read it and Choose files while the agent runs, with no socket between them.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"hyraxtube/internal/media"
	"hyraxtube/internal/watch"
)

// Ledger is the state in one directory, held by the one agent that may change
// it. It is safe for concurrent use, and a change is durable before it is seen.
type Ledger struct {
	dir   string
	lock  *flock.Flock
	claim *flock.Flock // nil unless it was taken by Claim

	mu         sync.RWMutex // guards what follows, and this process's use of the database
	membership Membership
	counters   counters
	files      map[string]*File
	items      map[media.Digest]*Item
	holders    map[media.Digest][]string // the paths of the files with each digest
	head       watch.Value[int64]        // of the feed, for those who wait for it to grow
}

// Open takes the state directory, and creates it if need be.
func Open(ctx context.Context, dir string) (*Ledger, error) {
	// The wait outlasts a Read's look at the lock, and an agent on its way out.
	return open(ctx, dir, time.Second)
}

func open(ctx context.Context, dir string, wait time.Duration) (*Ledger, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the state directory: %w", err)
	}
	l := &Ledger{
		dir: dir, lock: agentLock(dir),
		files: map[string]*File{}, items: map[media.Digest]*Item{}, holders: map[media.Digest][]string{},
	}
	if err := take(ctx, l.lock, wait, "another agent is already running for this event, on "+dir); err != nil {
		return nil, err
	}
	state, err := create(dir)
	if err != nil {
		_ = l.Close()
		return nil, err
	}
	l.counters = state.counters
	l.apply(change{membership: &state.Membership, files: state.Files, items: state.Items})
	return l, nil
}

// take waits a while for a lock, and then gives the reason why it is held.
func take(ctx context.Context, lock *flock.Flock, wait time.Duration, held string) error {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return media.Errorf(media.ErrInvalid, "%s", held)
	} else if err != nil {
		return fmt.Errorf("lock the state directory: %w", err)
	}
	return nil
}

// Close gives up the directory.
func (l *Ledger) Close() error {
	err := l.lock.Close()
	if l.claim != nil {
		err = errors.Join(err, l.claim.Close())
	}
	return err
}

func agentLock(dir string) *flock.Flock {
	return flock.New(filepath.Join(dir, "agent.lock"), flock.SetPermissions(0o600))
}

// Membership returns what the phone joined. It is zero until the owner agrees.
func (l *Ledger) Membership() Membership {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.membership
}

// Amend changes the membership.
func (l *Ledger) Amend(edit func(*Membership)) error {
	return l.update(func(c *change) {
		m := l.membership
		edit(&m)
		c.membership = &m
	})
}

// Counters returns the number of the feed's latest entry, and the highest
// version among the notices stored.
func (l *Ledger) Counters() (head, told int64) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.counters.Head, l.counters.Told
}
