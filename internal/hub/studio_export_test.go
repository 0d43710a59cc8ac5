package hub

import "hyraxtube/internal/studio"

// Studio lets a test order what no route does by itself.
func (h *Hub) Studio() *studio.Studio { return h.library.Studio }
