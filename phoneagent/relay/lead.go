package relay

import (
	"context"
	"encoding/binary"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"hyraxtube/phoneagent/termux"
)

// patience is how long an agent that has been suspended may hold up the readings.
const patience = 100 * time.Millisecond

// leader is a termux.Store that passes on what it is given.
type leader struct {
	own termux.Store

	mu        sync.Mutex // guards followers
	followers []net.Conn
}

func lead(ctx context.Context, socket string, store termux.Store, record func(context.Context, termux.Store)) {
	_ = os.Remove(socket) // left by a crash
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil { // the path is too long for a socket, which matters only with several events
		record(ctx, store)
		return
	}
	l := &leader{own: store}
	var accepting sync.WaitGroup
	accepting.Go(func() { l.accept(listener) })
	record(ctx, l)
	_ = listener.Close()
	accepting.Wait()
	for _, follower := range l.followers {
		_ = follower.Close()
	}
}

func (l *leader) accept(listener net.Listener) {
	for {
		follower, err := listener.Accept()
		if err != nil {
			return
		}
		l.mu.Lock()
		l.followers = append(l.followers, follower)
		l.mu.Unlock()
	}
}

func (l *leader) AddSample(at time.Time, x, y, z float32) error {
	return l.add(reading{At: at.UnixNano(), Values: [3]float64{float64(x), float64(y), float64(z)}})
}

func (l *leader) AddFix(at time.Time, lat, lon, accuracy float64) error {
	return l.add(reading{Fix: true, At: at.UnixNano(), Values: [3]float64{lat, lon, accuracy}})
}

func (l *leader) add(r reading) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.followers = slices.DeleteFunc(l.followers, func(follower net.Conn) bool {
		_ = follower.SetWriteDeadline(time.Now().Add(patience))
		err := binary.Write(follower, binary.LittleEndian, r)
		if err != nil {
			_ = follower.Close()
		}
		return err != nil
	})
	return r.addTo(l.own)
}
