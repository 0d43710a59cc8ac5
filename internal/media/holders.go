package media

import "slices"

// Holders returns the phones that hold a copy of the item. All are its owner's.
func (it Item) Holders() []PhoneID {
	if !it.OnPhone {
		return nil
	}
	return append([]PhoneID{it.Phone}, it.Spares...)
}

// HeldBy reports whether a phone holds a copy of the item.
func (it Item) HeldBy(phone PhoneID) bool { return slices.Contains(it.Holders(), phone) }

// AddPhoneCopy records that a phone holds a copy, which brings back an item that was lost.
func (it *Item) AddPhoneCopy(phone PhoneID) {
	if !it.OnPhone {
		it.State, it.Phone, it.OnPhone = Live, phone, true
	} else if !it.HeldBy(phone) {
		it.Spares = append(slices.Clip(it.Spares), phone)
	}
}

// DropPhoneCopy records that a phone's copy is gone, and with it the item if
// that was the last.
func (it *Item) DropPhoneCopy(phone PhoneID) {
	rest := slices.DeleteFunc(it.Holders(), func(p PhoneID) bool { return p == phone })
	it.OnPhone, it.Spares = false, nil
	it.Epoch++
	for _, p := range rest {
		it.AddPhoneCopy(p)
	}
	it.loseIfBare()
}

// AddLentCopy records that another guest's phone holds an encrypted copy.
func (it *Item) AddLentCopy(phone PhoneID) {
	if !slices.Contains(it.Lenders, phone) {
		it.Lenders = append(slices.Clip(it.Lenders), phone)
	}
}

// DropLentCopy records that a lender's copy is gone, and with it the item if
// that was the last.
func (it *Item) DropLentCopy(phone PhoneID) {
	it.Lenders = slices.DeleteFunc(slices.Clone(it.Lenders), func(p PhoneID) bool { return p == phone })
	it.loseIfBare()
}

// Copies counts the item's copies, on every rack and whether or not they can be reached now.
func (it Item) Copies() int {
	n := len(it.Holders()) + len(it.Lenders)
	if it.OnServer {
		n++
	}
	return n
}

func (it *Item) loseIfBare() {
	switch {
	case it.Copies() > 0:
	case it.Damaged: // which is better than nothing
		it.OnServer, it.Damaged = true, false
	default:
		it.State = Lost
	}
}

// SharedOnlyBy reports whether the item owes its place in the event to one phone
// alone, which may then take back the server rack's copy with its own.
func (it Item) SharedOnlyBy(phone PhoneID) bool {
	return it.Phone == phone && len(it.Spares) == 0 && !it.Uploaded
}
