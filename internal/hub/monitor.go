package hub

import (
	"time"

	"hyraxtube/internal/hdfsgateway"
	"hyraxtube/internal/operations"
)

// monitor gathers the parts whose figures the operator sees.
func (p *parts) monitor() *operations.Monitor {
	return &operations.Monitor{Catalog: p.data.catalog, Fleet: p.library.Fleet, Air: &p.transfers.Air, Board: &p.summarizer.Board, Panels: p.panels}
}

func (p *parts) panels() []operations.Panel {
	panels := []operations.Panel{
		operations.ServerRack(p.library.Gauge.Read()), operations.Replication(p.replicator.Snapshot()), operations.Lending(p.lending.Snapshot()),
	}
	if p.gateway != nil {
		panels = append(panels, gatewayPanel(p.gateway.Snapshot()))
	}
	return panels
}

// gatewayPanel is not with the others because only the wiring may know of the gateway.
func gatewayPanel(s hdfsgateway.Snapshot) operations.Panel {
	p := operations.Panel{Name: "gateway", Title: "DataNode gateway", Figures: []operations.Figure{
		{Name: "datanodes", Title: "Phones that are DataNodes", Value: int64(s.DataNodes)},
		{Name: "waiting", Title: "Phones over the limit", Value: int64(s.Waiting)},
		{Name: "files", Title: "Files on them", Value: int64(s.Files)},
		{Name: "read_bytes_total", Title: "Read by Hadoop", Value: s.BytesRead},
		{Name: "adopted_total", Title: "Items that Hadoop copied", Value: s.Adopted},
		{Name: "refused_total", Title: "Requests refused", Value: s.Refused},
	}}
	if s.Trouble != nil && time.Since(s.Trouble.At) < 5*time.Minute {
		p.Trouble = s.Trouble.What
	}
	return p
}
