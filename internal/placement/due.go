package placement

import (
	"cmp"

	"hyraxtube/internal/media"
)

// Due is an item that waits for its copy on the server rack.
type Due struct {
	// Urgent means that it is wanted for its own sake, and not along with everything else.
	Urgent   bool
	Demand   int
	Rated    bool
	Quality  float64
	Number   int64
	Failures int
}

// DueOf returns how an item stands in the queue.
func DueOf(it media.Item) Due {
	return Due{
		Urgent: it.Asked > 1 || it.Ordered > 1 || it.Demand > 1 || it.Uploaded, Demand: max(it.Demand, 1),
		Rated: it.Rating.Rated(), Quality: it.Rating.Quality, Number: it.Number,
	}
}

// Sooner orders items as they are copied: the urgent first and by their demand,
// then the best rated, then the earliest published. One that has failed goes
// behind those that have not, so that it holds up none of them.
func Sooner(a, b Due) int {
	return cmp.Or(cmp.Compare(a.Failures, b.Failures), trueFirst(a.Urgent, b.Urgent), cmp.Compare(b.Demand, a.Demand),
		trueFirst(a.Rated, b.Rated), cmp.Compare(b.Quality, a.Quality), cmp.Compare(a.Number, b.Number))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
