package web

import "hyraxtube/internal/media"

// zip downloads the items that were selected.
func (s site) zip(v *visit) error {
	f, err := v.readForm()
	if err != nil {
		return err
	}
	var selection []media.ItemID
	for _, id := range f.Values["item"] {
		selection = append(selection, media.ItemID(id))
	}
	return s.lib.ServeZip(v.w, v.Request, v.caller, v.eventID(), selection)
}
