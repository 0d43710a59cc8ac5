package media

// Amount measures some items. A Live Photo is one item with two originals.
type Amount struct {
	Items     int   `json:"items"`
	Originals int   `json:"originals"`
	Bytes     int64 `json:"bytes"`
}

// Add adds another amount.
func (a *Amount) Add(b Amount) {
	a.Items, a.Originals, a.Bytes = a.Items+b.Items, a.Originals+b.Originals, a.Bytes+b.Bytes
}
