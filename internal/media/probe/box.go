package probe

import "iter"

// box is one box of the MP4 family. Its span is the payload.
type box struct {
	span
	kind string
	cut  bool // it claims more bytes than there are
}

// firstBox returns the box at the start of s and what follows it.
func (s span) firstBox() (b box, rest span, ok bool) {
	if s.size < 8 || !s.step() {
		return box{}, span{}, false
	}
	size, header := s.uint(0, 4), int64(8)
	switch size {
	case 0:
		size = s.size
	case 1:
		size, header = s.uint(8, 8), 16
		if s.size < header {
			size = header
		}
	}
	if size < header {
		return box{}, span{}, false
	}
	return box{s.slice(header, size-header), s.text(4, 4), size > s.size}, s.from(size), true
}

// boxes yields the boxes in s, until what follows is not one.
func (s span) boxes() iter.Seq[box] {
	return func(yield func(box) bool) {
		for b, rest, ok := s.firstBox(); ok && yield(b); {
			b, rest, ok = rest.firstBox()
		}
	}
}

// find returns the payload of the first box along a path, or an empty span.
func (s span) find(path ...string) span {
	if len(path) == 0 {
		return s
	}
	for b := range s.boxes() {
		if b.kind == path[0] {
			return b.find(path[1:]...)
		}
	}
	return span{}
}

// wordSize returns the size of the times in a box, which its version decides.
func (s span) wordSize() int64 {
	if s.uint(0, 1) == 1 {
		return 8
	}
	return 4
}
