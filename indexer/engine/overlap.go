package engine

// guess returns the row that would start at a time, if the rows of its block were evenly spread.
func (c *cell) guess(t int64) int {
	w := 0
	for half := cellRows / 128; half > 0; half /= 2 { // with no branch to mispredict, the waits for several cells overlap
		w += half & -int(bit(c.firsts[w+half] <= t))
	}
	w = min(w, len(c.blocks)-1)
	share := float64(t-c.firsts[w]) / float64(c.firsts[w+1]-c.firsts[w]+1)
	return min(w<<6+int(min(max(share, 0), 1)*float64(len(block(c.starts, w)))), c.len()-1)
}

// startedBy returns how many rows start no later than a time, going from a guess.
func (c *cell) startedBy(t int64, row int) int {
	for row > 0 && c.starts[row-1] > t {
		row--
	}
	for row < c.len() && c.starts[row] <= t {
		row++
	}
	return row
}

// overlapping adds to a set the rows that overlap a stretch of time, given a guess for its end.
func (c *cell) overlapping(set *rowSet, from, to int64, near int) {
	high := c.startedBy(to, near)
	low := high
	if high > 8 && c.starts[high-8] >= from {
		low = c.guess(from)
	}
	low = min(c.startedBy(from-1, low), high)
	set.fill(low, high)
	// Of those that began earlier, some may still be running.
	for w := (low - 1) >> 6; w >= 0 && c.blocks[w].reach >= from; w-- {
		for row, longest := min(low, w<<6+64)-1, c.blocks[w].longest; row >= w<<6 && c.starts[row]+longest >= from; row-- {
			set[w] |= bit(c.ends[row] >= from) << (row & 63)
		}
	}
}
