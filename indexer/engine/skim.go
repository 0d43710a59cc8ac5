package engine

import (
	"math/bits"

	"hyraxtube/internal/media"
)

// skim appends a shelf's first matches after a cursor, a page of them and one
// more, by going down its ladder. That is far quicker than visiting every cell
// if matches are common. If they are not, it appends nothing and is not ok.
func (e *Engine) skim(leading []rank, s *shelf, f *filter, q *Query, after rank) (_ []rank, ok bool) {
	if q.Sort == ByDistance || q.Stack != nil || !f.plain() {
		return leading, false
	}
	tries := s.survey(f).patience(q, e.cellRows)
	if tries == 0 {
		return leading, false
	}
	l, rankOf := &s.byQuality, ranker(e.qualityRank)
	if q.Sort == ByTime {
		l, rankOf = &s.byTime, e.timeRank
		if end := (rank{float64(f.to), top.identity}); end.below(after) {
			after = end
		}
	}
	var area *flatCircle
	if f.circle != nil {
		area = new(f.circle.flatten(&s.placed.box))
	}
	before := len(leading)
	for numbers := range l.below(after, rankOf) {
		for left := e.meeting(numbers, f, area); left != 0; {
			i := bits.Len64(left) - 1
			if leading, left = append(leading, rankOf(numbers[i])), left&^(1<<i); len(leading)-before > q.Limit {
				return leading, true
			}
		}
		if tries -= len(numbers); tries < 0 {
			return leading[:before], false
		}
	}
	return leading, true
}

// plain reports whether time and place are a filter's only conditions.
func (f *filter) plain() bool {
	return f.guests == nil && f.kinds == nil && !f.rated && f.words == nil && f.numbers == nil
}

// meeting returns a bit for each of a stride's items, set if it meets a plain filter.
// It reads all their rows before it decides on any, so that the waits for memory overlap.
func (e *Engine) meeting(numbers []uint32, f *filter, area *flatCircle) (word uint64) {
	var places [stride]media.Point
	for i, number := range numbers {
		leaf, row := e.seatOf(int64(number))
		c := leaf.cell
		places[i] = c.places[row]
		word |= bit(c.starts[row] <= f.to) & bit(c.ends[row] >= f.from) & (bit(area == nil) | bit(!leaf.placeless)) << i
	}
	if area != nil {
		word = area.keep(word, places[:len(numbers)])
	}
	return word
}
