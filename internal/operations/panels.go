package operations

import (
	"hyraxtube/internal/lending"
	"hyraxtube/internal/replicator"
	"hyraxtube/internal/storage/gauge"
)

// ServerRack is the panel of the server rack's disks.
func ServerRack(r gauge.Reading) Panel {
	p, down := Panel{Name: "server_rack", Title: "Server rack"}, int64(0)
	if r.Down != nil {
		p.Trouble, down = r.Down.Error(), 1
	}
	p.Figures = []Figure{
		{"used_bytes", "Used, by anyone", r.Used},
		{"free_bytes", "Free", r.Free},
		{"spooled_bytes", "Waiting on the hub’s own disk", r.SpooledBytes},
		{"down", "Racks down", down},
	}
	return p
}

// Replication is the panel of the copies on the server rack.
func Replication(s replicator.Snapshot) Panel {
	figures := []Figure{
		{"budget_bytes", "Budget", s.Budget},
		{"used_bytes", "Originals held", s.Used},
		{"queued", "Items queued", int64(s.Queued)},
		{"queued_bytes", "Their size", s.QueuedBytes},
		{"copying", "On their way", int64(s.Copying)},
		{"refused", "Refused for want of room", int64(s.Refused)},
		{"copied_total", "Copies made", s.Copied},
		{"evicted_total", "Evicted", s.Evicted},
		{"scrubbed_bytes_total", "Checked by the scrub", s.ScrubbedBytes},
		{"repaired_total", "Repaired", s.Repaired},
		{"unmended", "Damaged, with no other copy", int64(s.Unmended)},
	}
	if s.Budget < 0 { // not yet known
		figures = figures[1:]
	}
	return Panel{Name: "replication", Title: "Replication", Figures: figures}
}

// Lending is the panel of the copies on other guests' phones.
func Lending(s lending.Snapshot) Panel {
	var barred int64
	for _, l := range s.Lenders {
		if l.Barred {
			barred++
		}
	}
	return Panel{Name: "lending", Title: "Lending", Figures: []Figure{
		{"lenders", "Lenders here", int64(len(s.Lenders))},
		{"barred", "Barred for their faults", barred},
		{"copies", "Copies on lenders", int64(s.Copies)},
		{"copies_bytes", "Their size", s.Bytes},
		{"short", "Items short of a copy", int64(s.Short)},
		{"placed_total", "Copies placed", s.Placed},
		{"sent_bytes_total", "Sent", s.SentBytes},
		{"lost_total", "Found missing or bad", s.Lost},
		{"erased_total", "Erased", s.Erased},
		{"faults_total", "Lenders’ faults", s.Faults},
	}}
}
