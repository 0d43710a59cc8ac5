package hub

import "net/http"

// Routes lets a test list what the hub serves.
func (h *Hub) Routes() http.Handler { return h.routes() }
