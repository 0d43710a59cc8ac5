package fleet

import (
	"testing"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

func TestAccessPointsAreCountedAsPhonesComeRoamAndGo(t *testing.T) {
	f := &Fleet{points: map[string]int{}, phones: map[media.PhoneID]*Phone{}, guests: map[media.GuestID][]*Phone{}}
	const north, south = "02:00:00:00:00:01", "02:00:00:00:00:02"
	arrive := func(id media.PhoneID, at string) *Phone {
		p := &Phone{fleet: f, left: make(chan struct{})}
		p.ID = id
		p.status.Set(phonelink.Status{AccessPoint: at})
		f.enter(p)
		return p
	}
	expect := func(want int) {
		t.Helper()
		if got := f.AccessPoints(); got != want {
			t.Errorf("%d access points, want %d", got, want)
		}
	}
	a, b, laptop := arrive("a", north), arrive("b", north), arrive("laptop", "")
	expect(1)
	b.SetStatus(phonelink.Status{AccessPoint: south})
	expect(2)
	f.leave(a)
	f.leave(laptop)
	expect(1)
	b.SetStatus(phonelink.Status{AccessPoint: "nonsense"})
	expect(0)
}
