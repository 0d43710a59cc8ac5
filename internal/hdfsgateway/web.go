package hdfsgateway

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// serveWeb answers at the phones' HTTP port until ctx ends. For WebHDFS a NameNode
// sends its client on to a DataNode, which may be a phone even for another's
// file. Any server can do that job, so the phone sends the client on to one.
func (g *Gateway) serveWeb(ctx context.Context) {
	server := &http.Server{
		Handler:     http.HandlerFunc(g.redirect),
		ReadTimeout: requestTimeout, WriteTimeout: 2 * callTimeout, MaxHeaderBytes: maxRequest,
		ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	_ = server.Serve(g.web) // it ends with Close
}

func (g *Gateway) redirect(w http.ResponseWriter, r *http.Request) {
	name, ok := strings.CutPrefix(r.URL.Path, "/webhdfs/v1/")
	server := g.someServer.Load()
	if !ok || server == nil {
		http.NotFound(w, r)
		return
	}
	if f, _ := g.nn.locate(r.Context(), "/"+name); f != nil && len(f.Located.Blocks) > 0 {
		if servers := g.serversOf(f.Located.Blocks[0]); len(servers) > 0 {
			server = &servers[rand.N(len(servers))].ID
			g.someServer.Store(server) // it is alive, and the other may no longer be
		}
	}
	to := url.URL{
		Scheme: "http", Host: net.JoinHostPort(server.Host, strconv.FormatUint(server.HTTPPort, 10)),
		Path: r.URL.Path, RawPath: r.URL.RawPath, RawQuery: r.URL.RawQuery,
	}
	http.Redirect(w, r, to.String(), http.StatusTemporaryRedirect)
}
