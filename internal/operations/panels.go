package operations

import "hyraxtube/internal/storage/gauge"

// ServerRack is the panel of the server rack's disks.
func ServerRack(g *gauge.Gauge) func() Panel {
	return func() Panel {
		r, down := g.Read(), int64(0)
		if r.Down != nil {
			down = 1
		}
		return Panel{"server_rack", "Server rack", []Figure{
			{"used_bytes", "Used, by anyone", r.Used},
			{"free_bytes", "Free", r.Free},
			{"spooled_bytes", "Waiting on the hub’s own disk", r.SpooledBytes},
			{"down", "Down", down},
		}}
	}
}
