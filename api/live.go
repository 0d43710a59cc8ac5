package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/danielgtaylor/huma/v2"
	"golang.org/x/sync/errgroup"

	"hyraxtube/internal/live"
	"hyraxtube/internal/media"
)

const (
	// socketPatience is how long a client may take over a message or a ping.
	socketPatience = 10 * time.Second
	pingEvery      = 30 * time.Second
)

func (s *server) liveOp() huma.Operation {
	o := op("GET", "/events/{id}/live", "followEvent", "Follow an event's changes over a WebSocket")
	o.Responses = map[string]*huma.Response{"101": answer("Each text frame is one message", "application/json", s.schema(live.Message{}))}
	return o
}

func (s *server) live(w http.ResponseWriter, r *http.Request, id string) error {
	event, err := s.library.Event(r.Context(), caller(r.Context()), media.EventID(id))
	if err != nil {
		return err
	}
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		return media.Errorf(media.ErrInvalid, "this path takes only a WebSocket")
	}
	// Accept refuses a page of another origin, whose request would carry the cookie.
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return nil //nolint:nilerr // Accept has answered
	}
	group, ctx := errgroup.WithContext(socket.CloseRead(r.Context()))
	group.Go(func() error { return keepAlive(ctx, socket) })
	if s.library.Listen(ctx, caller(ctx), event.ID, func(ctx context.Context, m live.Message) error {
		ctx, cancel := context.WithTimeout(ctx, socketPatience)
		defer cancel()
		return wsjson.Write(ctx, socket, m)
	}) == nil {
		_ = socket.Close(websocket.StatusNormalClosure, "")
	}
	_ = socket.CloseNow()
	_ = group.Wait() // however it ended, the client is told by the closing and may call again
	return nil
}

// keepAlive returns when a client stops reading, as a locked phone does without a word.
func keepAlive(ctx context.Context, socket *websocket.Conn) error {
	for tick := time.Tick(pingEvery); ; {
		select {
		case <-tick:
		case <-ctx.Done():
			return nil
		}
		ping, cancel := context.WithTimeout(ctx, socketPatience)
		err := socket.Ping(ping)
		cancel()
		if err != nil {
			return err
		}
	}
}
