package lending

import (
	"fmt"
	"testing"

	"hyraxtube/internal/media"
)

func TestAPassStartsManySmallFilesFromAPhoneButOneLargeOne(t *testing.T) {
	for _, c := range []struct {
		size            int64
		shipments, want int
	}{{1000, 0, 16}, {200_000, 0, 4}, {1 << 20, 0, 1}, {1 << 40, 0, 1}, {1000, maxShipments / 2, 1}} {
		s := survey{Lending: &Lending{shipments: map[media.ItemID]*shipment{}}}
		for i := range c.shipments {
			s.shipments[media.ItemID(fmt.Sprint(i))] = nil
		}
		it, started := media.Item{Original: media.Original{Size: c.size}}, 0
		for s.allows(1, started*weight(it), it) {
			started++
		}
		if started != c.want {
			t.Errorf("beside %d shipments it starts %d of %d bytes, want %d", c.shipments, started, c.size, c.want)
		}
	}
}
