package jpegscale

// tableBits is how many bits are looked up at once.
const tableBits = 12

type huffman struct {
	short [1 << tableBits]code
	// For each length: one past its last code, and where its symbols are
	// relative to its codes.
	limit, offset [17]int
	symbols       []byte
	leaps         *[1 << tableBits]leap // made on first use
}

type code struct{ length, symbol uint8 }

// A leap passes over all the coefficients whose codes fit in tableBits. Most
// of a photo's bits are fine detail that a preview does not need, so this is
// where the time goes.
type leap struct {
	bits         uint8
	coefficients uint8 // 64 if not even one code fits
	endsBlock    bool
	_            uint8 // a power of two is quicker to index
}

func (d *Decoder) readHuffman(b []byte) error {
	for len(b) > 0 {
		if len(b) < 17 {
			return errDamaged
		}
		h, next, symbols := new(huffman), 0, b[17:]
		for length := 1; length <= 16; length++ {
			count := int(b[length])
			if count > len(symbols) || next+count > 1<<length {
				return errDamaged
			}
			h.offset[length] = len(h.symbols) - next
			h.symbols, symbols = append(h.symbols, symbols[:count]...), symbols[count:]
			h.limit[length] = next + count
			next = 2 * (next + count)
		}
		d.huffman[b[0]>>4&1][b[0]&3], b = h, symbols
	}
	return nil
}

// lookup decodes the top of a word. Bits that are no code read as symbol 0,
// which ends the block.
func (h *huffman) lookup(word uint64) code {
	if c := h.short[word>>(64-tableBits)]; c.length != 0 {
		return c
	}
	return h.search(word)
}

// search is lookup's slow path, and remembers the short codes that it finds.
func (h *huffman) search(word uint64) code {
	for length := 1; length <= 16; length++ {
		if bits := int(word >> (64 - length)); bits < h.limit[length] {
			c := code{uint8(length), h.symbols[bits+h.offset[length]]}
			if length <= tableBits {
				h.short[word>>(64-tableBits)] = c
			}
			return c
		}
	}
	return code{length: 16}
}

func (h *huffman) makeLeaps() {
	h.leaps = new([1 << tableBits]leap)
	for i := range h.leaps {
		l := &h.leaps[i]
		for !l.endsBlock && l.coefficients < 48 {
			c := h.lookup(uint64(i) << (64 - tableBits) << l.bits)
			if l.bits+c.length > tableBits {
				break
			}
			run, size := c.symbol>>4, c.symbol&15
			l.bits += c.length + size
			if l.endsBlock = size == 0 && run != 15; !l.endsBlock {
				l.coefficients += run + 1
			}
		}
		if l.bits == 0 {
			l.coefficients = 64
		}
	}
}

// skipBlock passes over the coefficients of a block from the kth on.
func (b *bitReader) skipBlock(h *huffman, k int) {
	if h.leaps == nil {
		h.makeLeaps()
	}
	at, leaps := b.at, h.leaps
	for k < 64 {
		// A word holds two leaps. If they would reach the last coefficient they
		// may run into the next block, so then one code is read instead.
		word := b.peek(at)
		first := &leaps[word>>(64-tableBits)]
		second := &leaps[word<<(first.bits&63)>>(64-tableBits)]
		one := k + int(first.coefficients)
		switch two := one + int(second.coefficients); {
		case one >= 64:
			c := h.lookup(word)
			run, size := c.symbol>>4, c.symbol&15
			at, k = at+uint(c.length+size), k+int(run)+1
			if size == 0 && run != 15 {
				k = 64
			}
		case first.endsBlock:
			at, k = at+uint(first.bits), 64
		case two >= 64:
			at, k = at+uint(first.bits), one
		case second.endsBlock:
			at, k = at+uint(first.bits+second.bits), 64
		default:
			at, k = at+uint(first.bits+second.bits), two
		}
	}
	b.at = at
}
