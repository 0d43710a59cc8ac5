package web

// want asks for an item whose phone is away.
func (s site) want(v *visit) error {
	return v.backToItem(s.lib.Want(v.Context(), v.caller, v.itemID()))
}

// favourite makes an item a favourite, or no longer one.
func (s site) favourite(v *visit) error {
	f, err := v.readForm()
	if err != nil {
		return err
	}
	return v.backToItem(s.lib.SetFavourite(v.Context(), v.caller, v.itemID(), f.Get("favourite") != "false"))
}
