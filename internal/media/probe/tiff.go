package probe

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"

	"github.com/rwcarlsen/goexif/tiff"
)

const (
	entrySize = 12
	// maxNumbers is the length of the longest list that is read: degrees,
	// minutes and seconds.
	maxNumbers = 3
)

// directory is one list of tags in a TIFF block. The zero directory is empty.
//
// goexif trusts the counts and links in a block, and gives up a directory at
// its first odd tag. So it is handed one wanted tag at a time, once that tag's
// count has been checked.
type directory struct {
	block   []byte
	order   binary.ByteOrder
	entries []byte
	link    uint32 // the offset of the next directory
}

func firstDirectory(block []byte) directory {
	d := directory{block: block, order: binary.BigEndian}
	switch {
	case len(block) < 8:
		return directory{}
	case bytes.HasPrefix(block, []byte("II")):
		d.order = binary.LittleEndian
	case !bytes.HasPrefix(block, []byte("MM")):
		return directory{}
	}
	return d.at(int64(d.order.Uint32(block[4:])))
}

// appleDirectory opens an iPhone's maker note, whose offsets count from its
// own start.
func appleDirectory(note []byte) directory {
	if !bytes.HasPrefix(note, []byte("Apple iOS\x00")) {
		return directory{}
	}
	return directory{block: note, order: binary.BigEndian}.at(14)
}

func (d directory) at(off int64) directory {
	if off <= 0 || off+2 > int64(len(d.block)) {
		return directory{}
	}
	rest := d.block[off+2:]
	n := entrySize * min(int(d.order.Uint16(d.block[off:])), len(rest)/entrySize)
	d.entries, d.link = rest[:n], 0
	if len(rest) >= n+4 {
		d.link = d.order.Uint32(rest[n:])
	}
	return d
}

func (d directory) next() directory         { return d.at(int64(d.link)) }
func (d directory) sub(id uint16) directory { return d.at(d.int(id)) }

// tag returns the tag with an id, or nil if it is missing or damaged.
func (d directory) tag(id uint16) *tiff.Tag {
	const typeDirectory = 13 // a long that goexif does not know
	for rest := d.entries; len(rest) > 0; rest = rest[entrySize:] {
		if d.order.Uint16(rest) != id {
			continue
		}
		entry := bytes.Clone(rest[:entrySize])
		limit := maxNumbers
		switch tiff.DataType(d.order.Uint16(entry[2:])) {
		case tiff.DTAscii, tiff.DTUndefined:
			limit = len(d.block)
		case typeDirectory:
			d.order.PutUint16(entry[2:], uint16(tiff.DTLong))
		default:
		}
		if int64(d.order.Uint32(entry[4:])) > int64(limit) {
			return nil
		}
		tag, err := tiff.DecodeTag(struct {
			io.Reader
			io.ReaderAt
		}{bytes.NewReader(entry), bytes.NewReader(d.block)}, d.order)
		if err != nil {
			return nil
		}
		return tag
	}
	return nil
}

func (d directory) value(id uint16) []byte {
	if tag := d.tag(id); tag != nil {
		return tag.Val
	}
	return nil
}

func (d directory) text(id uint16) string {
	text, _, _ := strings.Cut(string(d.value(id)), "\x00")
	return strings.TrimSpace(text)
}

func (d directory) int(id uint16) int64 {
	if tag := d.tag(id); tag != nil {
		if n, err := tag.Int64(0); err == nil {
			return n
		}
	}
	return 0
}

// numbers returns a list of rationals. A leading 0/0 is NaN; a later one is
// how some writers leave out the seconds.
func (d directory) numbers(id uint16) []float64 {
	tag := d.tag(id)
	if tag == nil {
		return nil
	}
	numbers := make([]float64, tag.Count)
	for i := range numbers {
		num, den, err := tag.Rat2(i)
		if err != nil {
			return nil
		}
		if i == 0 || num != 0 {
			numbers[i] = float64(num) / float64(den)
		}
	}
	return numbers
}
