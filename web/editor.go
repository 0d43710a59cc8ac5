package web

import (
	"errors"
	"net/url"
	"slices"
	"strconv"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

// editor is the form on which an owner changes one item, or many.
type editor struct {
	Event media.Event
	Form  form
	// Many adds to each choice that of leaving every item as it is.
	Many bool
	// Placed means that there is a place to show or hide.
	Placed bool
	// Sealed means that guests cannot be looked up yet.
	Sealed       bool
	Named, Found []candidate
}

// candidate is a guest to whom an item is, or could be, shown by name.
type candidate struct{ media.Guest }

// Tag tells guests of one name apart. Each sees their own under Mine.
func (c candidate) Tag() string { return "#" + string(c.ID[:4]) }

// More reports whether the search may have left guests out.
func (e editor) More() bool { return len(e.Found) >= library.MaxFound }

// formOf returns the editor's form as an item stands.
func formOf(it media.Item) form {
	f := url.Values{
		"caption": {it.Caption}, "visibility": {string(it.Visibility)}, "place_hidden": {strconv.FormatBool(it.PlaceHidden)},
	}
	for _, id := range it.Named.IDs() {
		f.Add("named", string(id))
	}
	return showing(f)
}

// editor returns a form with the guests that it names, and those that it looks for.
func (s site) editor(v *visit, event media.Event, f form) (editor, error) {
	e := editor{Event: event, Form: f, Sealed: !v.caller.Browses(event.ID)}
	named, err := s.lib.NamedGuests(v.Context(), v.caller, event.ID, idsIn[media.GuestID](f, "named"))
	if err != nil {
		return e, err
	}
	for _, g := range named {
		e.Named = append(e.Named, candidate{g})
	}
	if e.Sealed || !f.Has("find") {
		return e, nil
	}
	found, err := s.lib.FindGuests(v.Context(), v.caller, event.ID, f.Get("guest"))
	if errors.Is(err, media.ErrInvalid) {
		return e, nil // nobody has such a name
	}
	for _, g := range found {
		if !slices.Contains(named, g) {
			e.Found = append(e.Found, candidate{g})
		}
	}
	return e, err
}

// edit reads the change that an editor's form asks for.
func (f form) edit() library.Edit {
	edit := library.Edit{KeepSafe: f.Has("safe")}
	if f.Has("caption") && !f.untouched("caption") {
		edit.Caption = new(f.Get("caption"))
	}
	if f.Has("replication") {
		copies, _ := strconv.Atoi(f.Get("replication")) // what is no number is refused as 0 is
		edit.Replication = &copies
	}
	if hidden, err := strconv.ParseBool(f.Get("place_hidden")); err == nil && !f.untouched("place_hidden") {
		edit.PlaceHidden = &hidden
	}
	if visibility := media.Visibility(f.Get("visibility")); visibility != "" && !f.untouched("visibility", "named") {
		edit.Visibility = &visibility
		if visibility == media.VisibleToNamed {
			edit.Named = idsIn[media.GuestID](f, "named")
		}
	}
	return edit
}

// idsIn returns a field's values, and is never nil.
func idsIn[T ~string](f form, name string) []T {
	ids := make([]T, len(f.Values[name]))
	for i, value := range f.Values[name] {
		ids[i] = T(value)
	}
	return ids
}
