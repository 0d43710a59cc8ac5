package hub

import "hyraxtube/internal/operations"

// monitor gathers the parts whose figures the operator sees.
func (p *parts) monitor() *operations.Monitor {
	return &operations.Monitor{
		Catalog: p.data.catalog, Fleet: p.library.Fleet, Air: &p.transfers.Air, Board: &p.summarizer.Board,
		Panels: []func() operations.Panel{operations.ServerRack(p.library.Gauge)},
	}
}
