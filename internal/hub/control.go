package hub

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"hyraxtube/internal/backup"
	"hyraxtube/internal/media/mediahttp"
)

// A Tool gives orders to a hub that is running at controlPath, with its key in controlHeader.
const (
	controlPath   = "/control"
	controlHeader = "Hyrax-Control"
)

// An order is work that only the process with the data directory's lock may do.
type order struct {
	Verify *VerifyOptions `json:"verify,omitempty"` // if nil, only catch up
}

// A report is an order's progress or, without an Update, its end.
type report struct {
	Update   *backup.Update  `json:"update,omitempty"`
	Verified backup.Verified `json:"verified,omitzero"`
	Error    string          `json:"error,omitempty"`
}

// VerifyOptions are those of backup.Verify, with the spare rack as an address.
type VerifyOptions struct {
	From                   string
	ForgetLost, ServerOnly bool
}

// controlKey is known to whoever can read the catalog, and so owns the hub.
func (d *data) controlKey(ctx context.Context) (string, error) {
	secret, err := d.secret(ctx)
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte("control"))
	return hex.EncodeToString(mac.Sum(nil)), err
}

// takeOrder answers with a line of JSON for each report.
func (p *parts) takeOrder(w http.ResponseWriter, r *http.Request) {
	var o order
	key, err := p.data.controlKey(r.Context())
	if err != nil || !hmac.Equal([]byte(key), []byte(r.Header.Get(controlHeader))) || json.NewDecoder(io.LimitReader(r.Body, 1<<16)).Decode(&o) != nil {
		mediahttp.WriteProblem(w, http.StatusNotFound, "no such path")
		return
	}
	out := json.NewEncoder(w)
	verified, err := p.obey(r.Context(), o, func(u backup.Update) {
		// If the tool has gone, the request's context ends the work.
		_ = errors.Join(out.Encode(report{Update: &u}), http.NewResponseController(w).Flush())
	})
	end := report{Verified: verified}
	if err != nil {
		end.Error = err.Error()
	}
	_ = out.Encode(end)
}

func (p *parts) obey(ctx context.Context, o order, watcher backup.Watcher) (_ backup.Verified, err error) {
	if o.Verify == nil {
		return backup.Verified{}, p.catchUp(ctx)
	}
	v := backup.Verify{
		Catalog: p.data.catalog, Keeper: p.keeper, Index: p.library.Index, Fleet: p.library.Fleet, Transfers: p.transfers,
		Rack: p.rack.cached, Stored: p.rack.stored,
		ForgetLost: o.Verify.ForgetLost, ServerOnly: o.Verify.ServerOnly, Watcher: watcher,
	}
	if o.Verify.From != "" {
		if v.Spare, err = rackAddress(o.Verify.From).view(); err != nil {
			return backup.Verified{}, err
		}
		defer func() { err = errors.Join(err, closeRack(v.Spare)) }()
	}
	return v.Run(ctx)
}

// catchUp returns once the server rack has all that the catalog does, whichever
// process wrote it.
func (p *parts) catchUp(ctx context.Context) error {
	for _, step := range []func(context.Context) error{p.data.catalog.Refresh, p.keeper.Flush, p.rack.drain, p.library.Index.Save} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}
