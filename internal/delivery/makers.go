package delivery

import (
	"runtime"
	"sync"

	"hyraxtube/internal/media"
)

// makers bounds the previews that are made at once. Each channel holds a token
// for every one under way.
type makers struct {
	local, remote chan struct{}
	phones        sync.Map // media.PhoneID to chan struct{}
}

func newMakers() *makers {
	cores := runtime.GOMAXPROCS(0)
	return &makers{local: make(chan struct{}, cores), remote: make(chan struct{}, 4*cores)}
}

// turns returns the channels to put a token in, in order, to make an item's
// preview. A phone gets one turn at a time, so a slow one holds up only its own.
func (m *makers) turns(it media.Item, fromServer bool) []chan struct{} {
	if fromServer {
		return []chan struct{}{m.local}
	}
	own, _ := m.phones.LoadOrStore(it.Phone, make(chan struct{}, 1))
	return []chan struct{}{own.(chan struct{}), m.remote}
}
