package heif

import (
	"bytes"
	"iter"
)

// A cursor reads big-endian fields. Past the end it reads zeros and sets
// short, so that a parser checks once, when it is done.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.rest)) {
		c.rest, c.short = nil, true
		return nil
	}
	b := c.rest[:n]
	c.rest = c.rest[n:]
	return b
}

// uint reads an integer of n bytes.
func (c *cursor) uint(n uint64) (v uint64) {
	for _, b := range c.take(n) {
		v = v<<8 | uint64(b)
	}
	return v
}

// wide reads a field that has 16 bits, or 32 in its box's wide form.
func (c *cursor) wide(wide bool) uint64 {
	if wide {
		return c.uint(4)
	}
	return c.uint(2)
}

// text reads up to a NUL or the end.
func (c *cursor) text() string {
	s, rest, _ := bytes.Cut(c.rest, []byte{0})
	c.rest = rest
	return string(s)
}

// fullBox reads the header that most boxes begin with.
func (c *cursor) fullBox() (version, flags uint64) { return c.uint(1), c.uint(3) }

// count yields n times, or until the cursor runs short.
func (c *cursor) count(n uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for i := uint64(0); i < n && !c.short; i++ {
			if !yield(i) {
				return
			}
		}
	}
}

// boxes yields the type and content of each remaining box. A box that is read
// short makes c short.
func (c *cursor) boxes() iter.Seq2[string, *cursor] {
	return func(yield func(string, *cursor) bool) {
		for len(c.rest) >= 8 && !c.short {
			size, kind := c.uint(4), string(c.take(4))
			switch size {
			case 0:
				size = uint64(len(c.rest))
			case 1:
				size = c.uint(8) - 16
			default:
				size -= 8
			}
			box := &cursor{rest: c.take(size)}
			if c.short || !yield(kind, box) {
				return
			}
			c.short = box.short
		}
	}
}
