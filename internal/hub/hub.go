// Package hub wires the hub's parts together, starts them and stops them.
package hub

import (
	"context"
	"errors"
	"log"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"hyraxtube/indexer"
	"hyraxtube/internal/https"
	"hyraxtube/internal/media/mediahttp"
	"hyraxtube/internal/replicator"
	"hyraxtube/internal/watch"
)

// shutdownGrace is how long requests in progress get to finish.
const shutdownGrace = 3 * time.Second

// leavingTimeout is how long a hub that is stopping spends on its server rack.
const leavingTimeout = 20 * time.Second

// Hub is a running hub.
type Hub struct {
	// NewCredential is the organiser's, if this start had to make one.
	NewCredential string

	*parts
	ports       ports
	certificate *https.Certificate
	server      *http.Server
	failed      chan error
	switchboard *switchboard
	running     context.Context // until stop
	stop        context.CancelFunc
	workers     sync.WaitGroup
	serving     sync.RWMutex // read-locked by each request, so that Close can wait for all
}

// Start opens the data directory and begins to serve. The hub is ready when
// Start returns, and runs until Close.
func Start(ctx context.Context, config Config) (_ *Hub, err error) {
	h := &Hub{failed: make(chan error, 3)}
	defer func() {
		if err != nil {
			h.ports.close()
			err = (&data{dir: config.Data}).explain(err)
		}
	}()
	if h.ports, err = listen(ctx, config); err != nil {
		return nil, err
	}
	if config, err = withDefaults(config, h.ports); err != nil {
		return nil, err
	}
	if h.parts, err = assemble(ctx, config); err != nil {
		return nil, err
	}
	h.library.Monitor = h.monitor()
	if err := h.openGateway(ctx, config.Gateway); err != nil {
		return nil, errors.Join(err, h.close())
	}
	if h.certificate, err = h.openCertificate(ctx, config); err != nil {
		return nil, errors.Join(err, h.close())
	}
	if h.NewCredential, err = h.prepareSignIn(ctx, config); err != nil {
		h.certificate.Close()
		return nil, errors.Join(err, h.close())
	}

	ctx, h.stop = context.WithCancel(context.WithoutCancel(ctx))
	h.running, h.switchboard = ctx, newSwitchboard(descriptorLimit(), h.library.Searches.Long)
	h.server = &http.Server{
		Handler:           endStalledBodies(h.certificate.Answering(config.TrustedProxies.Handler(h.routes()))),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ConnContext:       mediahttp.WithConn,
		ReadHeaderTimeout: 20 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          log.New(serverLog{}, "", 0),
	}
	h.work(ctx, config)
	h.serve()
	_, addr := h.ports.main()
	slog.InfoContext(ctx, "hub started", "listen", addr, "data", config.Data, "rack", h.Rack(), "venue_net", config.VenueNets)
	return h, nil
}

// work sets going all that runs beside the requests, until ctx ends.
func (h *Hub) work(ctx context.Context, config Config) {
	h.workers.Go(func() { h.library.Index.Run(ctx) })
	h.workers.Go(func() { h.library.Catalog.KeepPruned(ctx, indexer.Follower, replicator.Follower) })
	h.workers.Go(func() { h.library.Similar.Run(ctx) })
	h.workers.Go(func() { h.library.Fleet.Run(ctx) })
	h.workers.Go(func() { watch.Jumps(ctx, h.library.Fleet.Retime) })
	h.workers.Go(func() { h.library.Live.Run(ctx) })
	h.workers.Go(func() { h.library.Finder.Run(ctx) })
	h.workers.Go(func() { h.library.Studio.Run(ctx) })
	h.workers.Go(func() { h.library.Shows.Run(ctx) })
	h.workers.Go(func() { h.library.Cuts.Run(ctx) })
	h.workers.Go(func() { h.library.Uploads.Run(ctx) })
	h.workers.Go(func() { h.library.Gauge.Run(ctx) })
	h.workers.Go(func() { h.library.Eraser.Run(ctx) })
	h.workers.Go(func() { h.replicator.Run(ctx) })
	h.workers.Go(func() { h.lending.Run(ctx) })
	h.workers.Go(func() { h.logs.Run(ctx) })
	h.workers.Go(func() { h.summarizer.Run(ctx, config.SummarizeEvery) })
	h.workers.Go(func() { h.rack.run(ctx) })
	if h.gateway != nil {
		h.workers.Go(func() { h.gateway.Run(ctx) })
	}
	h.workers.Go(func() { h.failed <- h.data.explain(h.keeper.Run(ctx)) })
}

// URL returns the hub's address for a browser on the same machine.
func (h *Hub) URL() string { return h.ports.localURL() }

// PublicURL returns the hub's address for guests.
func (h *Hub) PublicURL() string { return h.library.PublicURL }

// SecureURL returns the address at which guests get HTTPS, or "".
func (h *Hub) SecureURL() string { return h.library.SecureURL }

// Rack returns the server rack's URL or directory.
func (h *Hub) Rack() string { return string(h.rack.address) }

// Failed yields an error if the hub can no longer accept connections, its
// catalog is damaged, or its rack has been taken over by another.
func (h *Hub) Failed() <-chan error { return h.failed }

// Close lets requests finish for a moment, stops everything, and leaves the
// server rack current if it can.
func (h *Hub) Close() error {
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	_ = h.server.Shutdown(grace) // a viewer may watch for longer than that
	h.stop()
	h.certificate.Close()
	_ = h.server.Close()
	h.serving.Lock() // never unlocked: nothing is served again
	h.workers.Wait()
	h.leaveRack()
	err := h.close()
	slog.Info("hub stopped")
	return err
}

func (h *Hub) leaveRack() {
	ctx, cancel := context.WithTimeout(context.Background(), leavingTimeout)
	defer cancel()
	err := h.catchUp(ctx)
	if err == nil {
		err = h.keeper.Compact(ctx)
	}
	if err != nil {
		slog.Warn("the server rack lacks the latest changes; it will get them after the next start", "err", err)
	}
}
