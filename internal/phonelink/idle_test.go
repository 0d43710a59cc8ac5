package phonelink

import (
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"hyraxtube/internal/media"
)

// restless is a phone with nothing to publish, and a new status as often as
// the agent's worst jitter gives one.
type restless struct{ Phone }

func (restless) Feed(ctx context.Context, _ int64) (Feed, error) {
	select {
	case <-time.After(30 * time.Second):
	case <-ctx.Done():
	}
	return Feed{Status: Status{
		Battery: 100, Charging: true, AccessPoint: "a4:2b:b0:00:11:22", Signal: -100, LinkSpeed: 1200,
		Floor: 15, Cap: 5e9, ChargingOnly: true, WiFiOnly: true, Withholding: DataCap, Room: 5e9,
	}}, ctx.Err()
}

// wire is a phone's connection. It counts what the phone would put on the air
// if each write were a packet, and each read were acknowledged by another.
type wire struct {
	net.Conn
	sent *atomic.Int64
}

const headers = 14 + 40 + 32 // Ethernet, IPv6, and TCP with timestamps

func (w wire) Write(p []byte) (int, error) {
	w.sent.Add(int64(len(p) + headers))
	return w.Conn.Write(p)
}

func (w wire) Read(p []byte) (int, error) {
	w.sent.Add(headers)
	return w.Conn.Read(p)
}

// door is a listener for one connection.
type door struct {
	net.Listener
	conns chan net.Conn
}

func (d door) Accept() (net.Conn, error) {
	if conn, ok := <-d.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (door) Close() error { return nil }

func TestAnIdleCallCostsItsPhoneLittle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		id, err := NewIdentity([]byte("secret"))
		if err != nil {
			t.Fatal(err)
		}
		ctx, hangUp := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer hangUp()
		var feeds, sent atomic.Int64
		hub := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			call, err := id.Accept(w, r)
			if err != nil {
				return
			}
			client, err := call.Welcome(ctx, media.Event{})
			if err != nil {
				return
			}
			defer client.Close()
			for ; err == nil; feeds.Add(1) {
				_, err = client.Feed(ctx, 0)
			}
		})}
		near, far := net.Pipe()
		in := door{conns: make(chan net.Conn, 1)}
		in.conns <- far
		close(in.conns)
		running.Go(func() { _ = hub.Serve(in) })
		uplink, err := dial(ctx, JoinURL{Base: "http://hub", Key: id.Fingerprint}, func(context.Context, string, string) (net.Conn, error) {
			return wire{near, &sent}, nil
		})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := uplink.Greet(ctx, Hello{}); err != nil {
			t.Fatal(err)
		}
		running.Go(func() { uplink.Serve(ctx, restless{}) })

		synctest.Wait()
		sent.Store(0)
		time.Sleep(time.Hour)
		synctest.Wait()
		// The rest of the 100 is for TCP's keep-alives, ARP and the radio's own headers.
		perSecond := float64(sent.Load()) / time.Hour.Seconds()
		if t.Logf("%.1f bytes a second", perSecond); perSecond > 60 || feeds.Load() != 120 {
			t.Errorf("the phone sent %.1f bytes a second, and %d statuses of 120", perSecond, feeds.Load())
		}
	})
}
