package web

import (
	"errors"
	"net/http"

	"hyraxtube/internal/media"
)

// edit saves what an owner changed on an item's page, or looks up guests for it.
func (s site) edit(v *visit) error {
	f, err := v.readForm()
	if err != nil {
		return err
	}
	status := http.StatusOK
	if !f.Has("find") {
		if _, err = s.lib.Edit(v.Context(), v.caller, v.itemID(), f.edit()); !errors.Is(err, media.ErrInvalid) {
			return v.backToItem(err)
		}
		status = v.refuse(&f, err)
	}
	page, err := s.watchPage(v)
	if err == nil && page.Mine {
		err = s.manage(v, &page, f)
	}
	if err != nil {
		return err
	}
	return v.render(status, "watch", page)
}

// manage gives the page of an item of the caller's its editor.
func (s site) manage(v *visit, page *watchPage, f form) (err error) {
	page.Editor, err = s.editor(v, page.Event, f)
	page.Editor.Placed = page.Item.Place != nil
	return err
}

// backToItem ends an action on an item.
func (v *visit) backToItem(err error) error {
	if err != nil {
		return err
	}
	return v.redirect(itemPath(v.itemID()))
}
