package hub

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"runtime/debug"
	"sync"

	"hyraxtube/internal/fleet"
	"hyraxtube/internal/library"
	"hyraxtube/internal/media/mediahttp"
	"hyraxtube/internal/phonelink"
)

// answerPhone takes a phone's call. The call outlasts the request, whose
// buffers and deep stack would otherwise be kept for every phone.
func (h *Hub) answerPhone(w http.ResponseWriter, r *http.Request) {
	if wait, taken := h.switchboard.take(r.Context()); !taken {
		phonelink.TurnAway(w, wait)
		return
	}
	var phone *fleet.Phone
	defer func() { // after a panic too
		if phone == nil {
			h.switchboard.release()
		}
	}()
	if phone = h.greet(h.running, w, r); phone == nil {
		return
	}
	h.workers.Go(func() {
		defer h.switchboard.release()
		defer survive()
		err := h.library.Fleet.Host(phone, h.workWith)
		slog.Info("phone left", "phone", phone.ID, "why", err)
	})
}

// survive does as net/http does for a request: one phone must not end the hub.
func survive() {
	if fault := recover(); fault != nil {
		slog.Error("a call panicked", "err", fault, "stack", string(debug.Stack()))
	}
}

// greet returns the phone, or nil if its call is over.
func (h *Hub) greet(ctx context.Context, w http.ResponseWriter, r *http.Request) *fleet.Phone {
	from := mediahttp.Peer(r)
	call, err := h.identity.Accept(w, r)
	if err != nil {
		slog.DebugContext(ctx, "a call failed before its hello", "from", from, "err", err)
		return nil
	}
	phone, err := h.admit(ctx, call, from)
	if err != nil {
		slog.InfoContext(ctx, "phone refused", "from", from, "err", err)
		call.Refuse(ctx, err)
	}
	return phone
}

// admit returns the phone if it stays, and an error if it is to be refused.
func (h *Hub) admit(ctx context.Context, call *phonelink.Call, from netip.Addr) (*fleet.Phone, error) {
	if call.Hello.Credential == "" {
		guest, event, err := h.library.Invited(ctx, call.Hello, from)
		if err == nil {
			call.Briefing = library.Brief(event, guest)
			call.Describe(ctx, event)
		}
		return nil, err
	}
	if call.Hello.Erase {
		return nil, h.library.LeaveFromPhone(ctx, call.Hello)
	}
	if call.Hello.WantLink {
		link, err := h.library.LinkForPhone(ctx, call.Hello)
		if err == nil {
			call.GiveLink(ctx, link.URL)
		}
		return nil, err
	}
	admitted := sync.OnceFunc(h.switchboard.admit())
	defer admitted() // after a panic too
	record, event, err := h.library.AdmitPhone(ctx, call.Hello, from)
	admitted()
	if err != nil {
		return nil, err
	}
	call.Briefing = library.Brief(event, record.Guest)
	phone, err := h.library.Fleet.Welcome(ctx, call, from, record, event)
	if err != nil {
		slog.InfoContext(ctx, "phone left", "phone", record.ID, "why", err)
	}
	return phone, nil
}

// workWith follows a phone's feed, lends to it and mirrors its shared logs.
func (h *Hub) workWith(ctx context.Context, phone *fleet.Phone) error {
	slog.InfoContext(ctx, "phone arrived", "phone", phone.ID, "event", phone.Event.ID,
		"direct", phone.Direct.IsValid(), "clock_offset", phone.ClockOffset)
	phone.Go(func(ctx context.Context) { h.lending.Attend(ctx, phone) })
	phone.Go(func(ctx context.Context) { h.logs.Mirror(ctx, phone) })
	if h.gateway != nil {
		phone.Go(func(ctx context.Context) { h.gateway.Attend(ctx, phone) })
	}
	return h.library.Ingest.Follow(ctx, phone)
}
