package sensorarchive

import (
	"sync"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/watch"
)

// account is what the hub remembers of a phone between its calls.
type account struct {
	losses   watch.Value[int]       // how many of its files have been discarded
	offering watch.Value[*offering] // nil unless it is here and shares a log

	mu    sync.Mutex // guards what follows
	since time.Time
	spent int64
}

// maxWork bounds the bytes that are fetched or rewritten for a phone in a day.
const maxWork = 2 << 30

func (a *Archive) account(phone media.PhoneID) *account {
	acc, _ := a.accounts.LoadOrStore(phone, new(account))
	return acc.(*account)
}

// spend counts bytes, and fails once the day's are used up.
func (acc *account) spend(size int64) error {
	acc.mu.Lock()
	defer acc.mu.Unlock()
	if time.Since(acc.since) > 24*time.Hour {
		acc.since, acc.spent = time.Now(), 0
	}
	if acc.spent += size; acc.spent > maxWork {
		return media.Errorf(media.ErrTooLarge, "the phone is over the limit of %d GiB of work a day", maxWork>>30)
	}
	return nil
}
