package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

// shownOfSelection is how many of the selected items have their previews shown.
const shownOfSelection = 6

// selectionPage asks what to do to the items that were ticked under Mine. They
// are the form's item values or, if it has all, a whole pile.
type selectionPage struct {
	Head head
	list
	Form   form
	Count  int
	Some   []ownItem
	Editor editor

	ids []media.ItemID
}

// Others is the number of selected items whose previews are not shown.
func (p selectionPage) Others() int { return p.Count - len(p.Some) }

// selected runs an action on a selection, if that has anything in it.
func (s site) selected(act func(*visit, selectionPage) error) action {
	return func(v *visit) (err error) {
		f := form{Values: v.URL.Query()}
		if v.Method == http.MethodPost {
			if f, err = v.readForm(); err != nil {
				return err
			}
		}
		page, err := s.selectionPage(v, f)
		if err != nil {
			return err
		} else if page.Count == 0 {
			return v.redirect(page.url("done", "nothing"))
		}
		return act(v, page)
	}
}

func (s site) selectionPage(v *visit, f form) (selectionPage, error) {
	event, err := s.lib.Event(v.Context(), v.caller, v.eventID())
	if err != nil {
		return selectionPage{}, err
	}
	piles, err := s.lib.Mine(v.Context(), v.caller, event.ID)
	if err != nil {
		return selectionPage{}, err
	}
	page := selectionPage{Head: s.head(v, event, "mine"), list: v.listIn(f.Values), Form: f}
	if f.Has("all") {
		page.ids, err = piles.Pile(page.Show)
	} else {
		ticked := slices.Sorted(slices.Values(idsIn[media.ItemID](f, "item")))
		for _, id := range piles[library.Everything] {
			if _, found := slices.BinarySearch(ticked, id); found {
				page.ids = append(page.ids, id)
			}
		}
	}
	if err != nil {
		return page, err
	}
	page.Count = len(page.ids)
	page.Some, err = s.ownItems(v, event, page.ids[:min(page.Count, shownOfSelection)], piles)
	return page, err
}

// changed reports whether a whole pile is no longer as many as its owner was told.
// What a phone has shared since must not be deleted or shown unseen.
func (p selectionPage) changed() error {
	if told := p.Form.Get("count"); p.Form.Has("all") && told != "" && told != strconv.Itoa(p.Count) {
		return media.Errorf(media.ErrInvalid, "there are now %s here; look again before you go on", count(p.Count, "item"))
	}
	return nil
}

func (s site) showEditSelected(v *visit, page selectionPage) error {
	f := form{Values: url.Values{"visibility": {""}, "place_hidden": {""}}}
	if len(page.Some) == 1 {
		f = formOf(page.Some[0].Item.Item)
	}
	return s.renderEditSelected(v, http.StatusOK, page, f)
}

func (s site) renderEditSelected(v *visit, status int, page selectionPage, f form) (err error) {
	if page.Editor, err = s.editor(v, page.Head.Event, f); err != nil {
		return err
	}
	page.Editor.Many = len(page.Some) != 1
	page.Editor.Placed = page.Editor.Many || page.Some[0].Place != nil
	return v.render(status, "mine-edit", page)
}

func (s site) editSelected(v *visit, page selectionPage) error {
	f, edit, n := page.Form, page.Form.edit(), 0
	if f.Has("find") {
		return s.renderEditSelected(v, http.StatusOK, page, f)
	}
	if f.Has("many") && f.Get("caption") == "" {
		edit.Caption = nil
	}
	err := page.changed()
	if err == nil {
		n, err = s.lib.EditMany(v.Context(), v.caller, v.eventID(), page.ids, edit)
	}
	switch {
	case errors.Is(err, media.ErrInvalid):
		status := v.refuse(&f, err)
		return s.renderEditSelected(v, status, page, f)
	case err != nil:
		return err
	case edit.KeepSafe:
		if page.Show == library.Unasked { // which is now empty
			page.Show = library.Everything
		}
		return v.redirect(page.url("done", "safe", "n", strconv.Itoa(n)))
	}
	return v.redirect(page.url("done", "changed", "n", strconv.Itoa(n)))
}

func (site) showDeleteSelected(v *visit, page selectionPage) error {
	return v.render(http.StatusOK, "mine-delete", page)
}

func (s site) deleteSelected(v *visit, page selectionPage) error {
	if err := page.changed(); err != nil {
		status := v.refuse(&page.Form, err)
		return v.render(status, "mine-delete", page)
	}
	n, err := s.lib.DeleteMany(v.Context(), v.caller, v.eventID(), page.ids)
	if err != nil {
		return err
	}
	return v.redirect(page.url("done", "deleted", "n", strconv.Itoa(n)))
}

// outcomeIn returns the words for what an action has put in the URL that it led to.
func outcomeIn(query url.Values) string {
	n, _ := strconv.Atoi(query.Get("n")) // not every outcome has one
	items := count(n, "item")
	return map[string]string{
		"changed": "Changed " + items + ".",
		"deleted": "Deleted " + items + ".",
		"safe":    "The server will keep " + items + " safe. Leave the agent running until each says so.",
		"nothing": "Select some items first.",
		"profile": "Saved.",
	}[query.Get("done")]
}
