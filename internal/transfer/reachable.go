package transfer

import "hyraxtube/internal/media"

// Reachable reports whether any part of an original could be read now.
func (t *Transfers) Reachable(it media.Item) bool {
	return t.Missing(it, media.Extent{Size: it.Size}) == 0 || len(t.sources(it)) > 0
}
