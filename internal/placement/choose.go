package placement

import (
	"cmp"
	"math/bits"
	"slices"

	"hyraxtube/internal/media"
)

// Lender is a phone that has room for a copy. A zero field is unknown.
type Lender struct {
	Phone       media.PhoneID
	AccessPoint string
	Signal      int // dBm
	Battery     int // percent
	Charging    bool
	Load        int   // transfers in progress
	Faults      int   // of late, and not made up for
	Turns       int   // how often it has been chosen
	LastTurn    int64 // higher for a phone that was chosen more recently
	// Begun means that it holds a part of this very copy.
	Begun bool
}

// leastBattery is the charge below which a phone is given nothing: it is likely
// to be flat by the time that the copy is needed.
const leastBattery = 30

// Fit reports whether a lender can be chosen at all.
func (l Lender) Fit() bool { return l.Charging || l.Battery == 0 || l.Battery >= leastBattery }

// cost is in coarse steps, so that many phones tie and take turns.
func (l Lender) cost() int {
	// Each doubling of its turns counts against a phone, or the few fittest would get all.
	cost := 2*l.Load + 3*l.Faults + 2*bits.Len(uint(max(l.Turns, 0)))
	switch {
	case l.Signal < -80:
		cost += 5
	case l.Signal < -72:
		cost += 3
	case l.Signal < -64, l.Signal == 0:
		cost++
	}
	if !l.Charging && l.Battery > 0 && l.Battery < 2*leastBattery {
		cost += 2
	}
	if l.Begun { // which outweighs the fault of having been cut off
		cost -= 6
	}
	return cost
}

// Choose returns up to n lenders for an item that has copies at the given
// access points. A phone that keeps failing comes last. Among the rest, an
// access point with fewer of the item's copies comes first; then a strong
// signal, a low load, a full battery and few turns;
// then whoever has waited the longest.
func Choose(lenders []Lender, n int, taken []string) (chosen []media.PhoneID) {
	copies := map[string]int{}
	occupy := func(accessPoint string) {
		if accessPoint != "" {
			copies[accessPoint]++
		}
	}
	for _, accessPoint := range taken {
		occupy(accessPoint)
	}
	left := slices.DeleteFunc(slices.Clone(lenders), func(l Lender) bool { return !l.Fit() })
	for len(chosen) < n && len(left) > 0 {
		best := slices.MinFunc(left, func(a, b Lender) int {
			return cmp.Or(
				cmp.Compare(max(a.Faults, 1), max(b.Faults, 1)), // once may be bad luck
				cmp.Compare(copies[a.AccessPoint], copies[b.AccessPoint]),
				cmp.Compare(a.cost(), b.cost()),
				cmp.Compare(a.LastTurn, b.LastTurn))
		})
		chosen = append(chosen, best.Phone)
		occupy(best.AccessPoint)
		left = slices.DeleteFunc(left, func(l Lender) bool { return l.Phone == best.Phone })
	}
	return chosen
}
