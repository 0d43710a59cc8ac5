package moment

import (
	"cmp"
	"slices"
	"time"
)

// drift is how far a moment may have moved clear of where it was, as its clips were aligned.
const drift = 10 * time.Second

// Recognise returns, for each of some moments, which are in order, the indexes of
// the spans of earlier moments that it continues. It has several if they merged,
// and none if it is new. Of a moment that split, the larger part continues it.
func Recognise(moments []Moment, known []Span) [][]int {
	continued := make([][]int, len(moments))
	// A span that has drifted may have only a moment that nothing else continues.
	var adrift [][2]int
	for k, span := range known {
		first, _ := slices.BinarySearchFunc(moments, span.Start-drift, func(m Moment, t time.Duration) int { return cmp.Compare(m.End, t) })
		best, most := -1, -drift
		for i := first; i < len(moments) && moments[i].Start < span.End+drift; i++ {
			if overlap := span.Overlap(moments[i].Span); overlap > most {
				best, most = i, overlap
			}
		}
		if most > 0 {
			continued[best] = append(continued[best], k)
		} else if best >= 0 {
			adrift = append(adrift, [2]int{best, k})
		}
	}
	for _, pair := range adrift {
		if continued[pair[0]] == nil {
			continued[pair[0]] = []int{pair[1]}
		}
	}
	return continued
}
