package engine

import (
	"iter"
	"math/bits"
)

// rowSet has a bit for each row of a cell.
type rowSet [cellRows / 64]uint64

func (s *rowSet) has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }

// addRange adds the rows from low up to, but without, high.
func (s *rowSet) addRange(low, high int) {
	if low >= high {
		return
	}
	first, last := low>>6, (high-1)>>6
	before := s[first]
	for w := first; w <= last; w++ {
		s[w] = ^uint64(0)
	}
	s[first] <<= low & 63
	s[last] &= ^uint64(0) >> (-high & 63)
	s[first] |= before
}

// keep drops the rows that fail a test.
func (s *rowSet) keep(test func(i int) bool) {
	for w, word := range s {
		for rest := word; rest != 0; rest &= rest - 1 {
			var drop uint64
			if !test(w<<6 + bits.TrailingZeros64(rest)) {
				drop = rest & -rest
			}
			word ^= drop
		}
		s[w] = word
	}
}

func (s *rowSet) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// backward yields the rows before end, from the last to the first.
func (s *rowSet) backward(end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		mask := ^uint64(0) >> (-end & 63)
		for w := (end - 1) >> 6; w >= 0; w, mask = w-1, ^uint64(0) {
			for word := s[w] & mask; word != 0; {
				top := bits.Len64(word) - 1
				if !yield(w<<6 + top) {
					return
				}
				word &^= 1 << (top & 63)
			}
		}
	}
}

// ends returns the first and last rows of a set that is not empty.
func (s *rowSet) ends() (first, last int) {
	low, high := 0, len(s)-1
	for s[low] == 0 {
		low++
	}
	for s[high] == 0 {
		high--
	}
	return low<<6 + bits.TrailingZeros64(s[low]), high<<6 + bits.Len64(s[high]) - 1
}
