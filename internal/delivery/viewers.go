package delivery

import (
	"sync"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// firstViewers remembers who first asked for each item that is only on its
// phone. A restart forgets, which costs a phone at most one more direct view.
type firstViewers struct {
	first sync.Map // media.ItemID to access.Key
}

// isSecond notes a viewer, and reports whether another came before. A viewer
// is a credential, however many requests it makes.
func (v *firstViewers) isSecond(item media.ItemID, viewer access.Key) bool {
	first, _ := v.first.LoadOrStore(item, viewer)
	return first != viewer
}

func (v *firstViewers) forget(item media.ItemID) { v.first.Delete(item) }
