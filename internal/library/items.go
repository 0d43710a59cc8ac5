package library

import (
	"context"
	"net/http"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/studio"
)

// Item is an item and where it is at this moment.
type Item struct {
	media.Item
	// Copies lists the owner's phone first.
	Copies []Copy
	// Available means that a copy can be reached now.
	Available bool
	// Rendition means that the original may not play in every browser, or is not for the caller.
	Rendition bool
	// Favourite means that it is one of the caller's.
	Favourite bool
}

// Copy is where a copy lies.
type Copy struct {
	Rack      string
	Available bool
}

// locate returns an item that the caller can see, with only what they may know of it.
func (l *Library) locate(caller access.Caller, it media.Item) Item {
	if !caller.CanPlace(it) {
		it.Place = nil
	}
	if !caller.Owns(it.Audience) {
		it.Named = ""
	}
	reachable := l.Delivery.ServerReachable(it)
	located := Item{Item: it, Available: reachable, Rendition: studio.Needed(it.Facts) || !caller.CanPlace(it)}
	if phone, here := l.Fleet.Holder(it); here {
		located.Copies, located.Available = append(located.Copies, Copy{phone.Rack(), true}), true
	} else if it.OnPhone {
		located.Copies = append(located.Copies, Copy{media.PhoneRack, false})
	}
	if it.OnServer {
		located.Copies = append(located.Copies, Copy{media.ServerRack, reachable})
	}
	return located
}

// visible returns an item that the caller may see.
func (l *Library) visible(ctx context.Context, caller access.Caller, id media.ItemID) (media.Item, error) {
	it, err := l.Catalog.Item(ctx, id)
	if err == nil && !caller.CanSee(it.Audience) {
		return media.Item{}, media.NoSuch("item")
	}
	return it, err
}

// Item returns an item that the caller may see.
func (l *Library) Item(ctx context.Context, caller access.Caller, id media.ItemID) (Item, error) {
	it, err := l.visible(ctx, caller, id)
	if err != nil {
		return Item{}, err
	}
	return l.locateOne(ctx, caller, it)
}

// ServeOriginal answers a request for an item's original, or else returns an
// error with nothing written.
func (l *Library) ServeOriginal(w http.ResponseWriter, r *http.Request, caller access.Caller, id media.ItemID) error {
	it, err := l.visible(r.Context(), caller, id)
	if err != nil {
		return err
	}
	return l.serveContent(w, r, caller, it)
}

// ServePreview is ServeOriginal for an item's preview.
func (l *Library) ServePreview(w http.ResponseWriter, r *http.Request, caller access.Caller, id media.ItemID) error {
	it, err := l.visible(r.Context(), caller, id)
	if err != nil {
		return err
	}
	return l.Delivery.Preview(w, r, it)
}
