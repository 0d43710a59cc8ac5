package probe

import (
	"bufio"
	"io"
)

// jpegScan tells a JPEG that lacks only its end marker, as Samsung's panoramas
// do, from one that is cut off. It counts the blocks in the picture data
// without decoding them, so it needs no memory for the picture.
type jpegScan struct {
	frame       span
	progressive bool
	tables      [2][4]huffman // DC and AC
	interval    int64         // units between restart markers

	data  *bufio.Reader
	bits  byte
	left  int  // unread bits in bits
	zeros int  // zero bytes in a row
	lost  bool // the data ran out or made no sense
}

// huffman is a table as the file gives it: how many codes there are of each
// length, and their symbols in order.
type huffman struct{ counts, symbols []byte }

func (j *jpegScan) addTables(body []byte) {
	const header = 17
	for len(body) >= header {
		end := header
		for _, n := range body[1:header] {
			end += int(n)
		}
		if end > len(body) {
			return
		}
		j.tables[body[0]>>4&1][body[0]&3] = huffman{body[1:header], body[header:end]}
		body = body[end:]
	}
}

// complete reports whether data holds every block of a picture that is coded
// in one scan, as cameras do.
func (j *jpegScan) complete(header, data span) bool {
	components := j.frame.uint(5, 1)
	if j.progressive || components > 4 || header.uint(0, 1) != components {
		return false
	}
	var selectors []int64 // of the tables for each block of a unit
	wide, high := int64(1), int64(1)
	for i := range components {
		h, v := j.frame.uint(7+3*i, 1)>>4, j.frame.uint(7+3*i, 1)&15
		if components == 1 {
			h, v = 1, 1
		}
		wide, high = max(wide, h), max(high, v)
		for range h * v {
			selectors = append(selectors, header.uint(2+2*i, 1))
		}
	}
	units := ((j.frame.uint(3, 2) + 8*wide - 1) / (8 * wide)) * ((j.frame.uint(1, 2) + 8*high - 1) / (8 * high))

	j.data = bufio.NewReader(io.NewSectionReader(data, 0, data.size))
	for unit := int64(0); unit < units && !j.lost; unit++ {
		if j.interval > 0 && unit%j.interval == 0 {
			j.left = 0
		}
		for _, s := range selectors {
			j.skipBlock(j.tables[0][s>>4&3], j.tables[1][s&3])
		}
	}
	return !j.lost && len(selectors) > 0
}

func (j *jpegScan) skipBlock(dc, ac huffman) {
	const sixteenZeros = 0xf0
	for range j.symbol(dc) {
		j.bit()
	}
	for k := 1; k < 64; k++ {
		s := j.symbol(ac)
		if s&15 == 0 && s != sixteenZeros {
			return
		}
		k += int(s >> 4)
		for range s & 15 {
			j.bit()
		}
	}
}

func (j *jpegScan) symbol(h huffman) byte {
	code, index := 0, 0 // code counts from the first code of its length
	for _, n := range h.counts {
		if code = code<<1 | j.bit(); code < int(n) {
			return h.symbols[index+code]
		}
		code, index = code-int(n), index+int(n)
	}
	j.lost = true
	return 0
}

func (j *jpegScan) bit() int {
	if j.left == 0 {
		j.bits, j.left = j.nextByte(), 8
	}
	j.left--
	return int(j.bits >> j.left & 1)
}

// nextByte undoes the escaping of 0xff and passes over a restart marker.
func (j *jpegScan) nextByte() byte {
	const maxZeros = 256
	for range 2 {
		b, err := j.data.ReadByte()
		if err != nil {
			break
		}
		// Space that was reserved and never written would pass for blocks.
		if j.zeros++; b != 0 {
			j.zeros = 0
		} else if j.zeros > maxZeros {
			break
		}
		if b != 0xff {
			return b
		}
		marker, err := j.data.ReadByte()
		if err == nil && marker == 0 {
			return b
		}
		if marker < markRestart0 || marker > markRestart7 {
			break
		}
	}
	j.lost = true
	return 0
}
