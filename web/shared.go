package web

import (
	"cmp"
	"net/http"

	"github.com/go-chi/chi/v5"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediahttp"
	"hyraxtube/internal/studio"
)

// sharedPage is the viewer for someone outside the event, who is told nothing of it.
type sharedPage struct {
	Item  stage
	Until string // when the link ends, if it does
}

// linked is open and closed for those who hold a share link. A cookie counts for
// nothing, so that its maker sees just what everyone else does.
func (s site) linked(act func(*visit, library.Shared) error, fail func(*visit, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// The URL is the secret. These pages have no form, and so no need of an Origin.
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Robots-Tag", "noindex")
		v := &visit{Request: r, w: w}
		shared, err := s.lib.OpenShared(r.Context(), chi.URLParam(r, "secret"))
		if err == nil {
			err = act(v, shared)
		}
		if err != nil {
			fail(v, err)
		}
	}
}

func (s site) shared(v *visit, shared library.Shared) error {
	it, err := s.stage(v.Context(), shared.Caller, shared.Item, func(id media.ItemID) string {
		base := "/shared/" + chi.URLParam(v.Request, "secret")
		if id == shared.Pair {
			base += "/motion"
		}
		return base
	})
	if err != nil {
		return err
	}
	// The item is wanted already, so looking costs its phone nothing more.
	it.Shared, it.Full = true, true
	if it.Motion != nil {
		it.Motion.Shared = true
	}
	page := sharedPage{Item: it}
	if !shared.Expires.IsZero() {
		page.Until = shared.Expires.In(it.clock.zone).Format("2 Jan 2006, 15:04 MST")
	}
	return v.render(http.StatusOK, "shared", page)
}

// sharedFile answers as the API does for the item, or for its motion, but always through the hub.
func (s site) sharedFile(v *visit, shared library.Shared) error {
	id := shared.Item
	if chi.URLParam(v.Request, "half") != "" {
		id = shared.Pair
	}
	query := v.URL.Query()
	query.Set("via", "hub")
	v.URL.RawQuery = query.Encode()
	switch chi.URLParam(v.Request, "file") {
	case "content":
		return s.lib.ServeOriginal(v.w, v.Request, shared.Caller, id)
	case "thumbnail":
		return s.lib.ServePreview(v.w, v.Request, shared.Caller, id)
	case "rendition":
		return s.lib.ServeRendition(v.w, v.Request, shared.Caller, id, cmp.Or(studio.Size(query.Get("size")), studio.Full))
	}
	return media.NoSuch("page")
}

// problem is fail for a request that a player made.
func (v *visit) problem(err error) {
	if !mediahttp.WriteUnfinished(v.w, err) {
		status, message := v.explain(err)
		mediahttp.WriteProblem(v.w, status, message)
	}
}
