package probe

import (
	"iter"
	"math"
	"math/bits"
)

// element is one element of EBML, the syntax of WebM. Its span is the payload.
type element struct {
	span
	id      int64
	start   int64 // of its header, in the file
	unsized bool  // a recorder wrote it before its size was known; it runs to the end
	cut     bool  // it claims more bytes than there are
}

// varint returns the variable-length number at off, without the bit that marks
// its length, and that length. The length is 0 if there is no such number.
func (s span) varint(off int64) (value, length int64) {
	length = int64(bits.LeadingZeros8(uint8(s.uint(off, 1)))) + 1
	if length > 8 || off+length > s.size {
		return 0, 0
	}
	return s.uint(off, length) & (1<<(7*length) - 1), length
}

// elements yields the elements in s, until what follows is not one.
func (s span) elements() iter.Seq[element] {
	return func(yield func(element) bool) {
		for rest := s; rest.size > 0 && rest.step(); {
			_, idLength := rest.varint(0)
			size, sizeLength := rest.varint(idLength)
			if idLength == 0 || sizeLength == 0 {
				return
			}
			header := idLength + sizeLength
			el := element{span: rest.slice(header, size), id: rest.uint(0, idLength), start: rest.off}
			if el.unsized = size == 1<<(7*sizeLength)-1; el.unsized {
				el.span = rest.from(header)
			}
			el.cut = !el.unsized && el.size < size
			if !yield(el) {
				return
			}
			rest = rest.from(header + el.size)
		}
	}
}

// child returns the first element along a path of ids, or an empty one.
func (s span) child(path ...int64) element {
	for el := range s.elements() {
		if el.id == path[0] && len(path) > 1 {
			return el.child(path[1:]...)
		} else if el.id == path[0] {
			return el
		}
	}
	return element{}
}

func (el element) number() int64  { return el.uint(0, min(el.size, 8)) }
func (el element) string() string { return clean(el.text(0, maxValue)) }

func (el element) float() float64 {
	if el.size == 4 {
		return float64(math.Float32frombits(uint32(el.number())))
	}
	return math.Float64frombits(uint64(el.number()))
}
