package web

import (
	"errors"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

// edit saves an owner's caption and visibility.
func (s site) edit(v *visit) error {
	f, err := v.readForm()
	if err != nil {
		return err
	}
	var edit library.Edit
	if f.Has("caption") {
		edit.Caption = new(f.Get("caption"))
	}
	if f.Has("visibility") {
		edit.Visibility = new(media.Visibility(f.Get("visibility")))
	}
	_, err = s.lib.Edit(v.Context(), v.caller, v.itemID(), edit)
	if !errors.Is(err, media.ErrInvalid) {
		return v.backToItem(err)
	}
	status := v.refuse(&f, err)
	page, err := s.watchPage(v)
	if err != nil {
		return err
	}
	page.Form = f
	return v.render(status, "watch", page)
}

// backToItem ends an action on an item.
func (v *visit) backToItem(err error) error {
	if err != nil {
		return err
	}
	return v.redirect(itemPath(v.itemID()))
}
