package web

import (
	"strings"

	"hyraxtube/internal/media"
)

// zip downloads the items that were selected.
func (s site) zip(v *visit) error {
	f, err := v.readForm()
	if err != nil {
		return err
	}
	var selection []media.ItemID
	for _, tile := range f.Values["item"] {
		for id := range strings.SplitSeq(tile, ",") { // a stack's tile stands for all of it
			selection = append(selection, media.ItemID(id))
		}
	}
	return s.lib.ServeZip(v.w, v.Request, v.caller, v.eventID(), selection)
}
