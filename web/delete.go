package web

// delete withdraws an item, and goes back to its event.
func (s site) delete(v *visit) error {
	// The organiser may delete an item that has just been made private, and
	// so can no longer learn its event.
	back := "/"
	if it, err := s.lib.Item(v.Context(), v.caller, v.itemID()); err == nil {
		back = eventPath(it.Event)
	}
	if err := s.lib.Delete(v.Context(), v.caller, v.itemID()); err != nil {
		return err
	}
	return v.redirect(back)
}
