package mediatest

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
)

// EXIF is a directory of tags by number. A value is a string, a []byte, a
// uint16, Rationals or another directory.
type EXIF map[uint16]any

// Rationals holds numerators and denominators in turn.
type Rationals []uint32

// Bytes returns the directory as a big-endian TIFF block.
func (e EXIF) Bytes() []byte { return e.appendTo([]byte("MM\x00\x2a\x00\x00\x00\x08")) }

func (e EXIF) appendTo(block []byte) []byte {
	order := binary.BigEndian
	block = order.AppendUint16(block, uint16(len(e)))
	entries := len(block)
	block = append(block, make([]byte, 12*len(e)+4)...)
	for i, id := range slices.Sorted(maps.Keys(e)) {
		var (
			kind  uint16
			count = 1
			value []byte
		)
		switch v := e[id].(type) {
		case string:
			kind, count, value = 2, len(v)+1, append([]byte(v), 0)
		case uint16:
			kind, value = 3, order.AppendUint16(nil, v)
		case EXIF:
			kind, value = 4, order.AppendUint32(nil, uint32(len(block)))
			block = v.appendTo(block)
		case Rationals:
			kind, count = 5, len(v)/2
			for _, n := range v {
				value = order.AppendUint32(value, n)
			}
		case []byte:
			kind, count, value = 7, len(v), v
		default:
			panic(fmt.Sprintf("mediatest: EXIF cannot hold a %T", v))
		}
		if len(value) > 4 {
			at := len(block)
			block = append(append(block, value...), make([]byte, len(value)%2)...)
			value = order.AppendUint32(nil, uint32(at))
		}
		entry := block[entries+12*i:]
		order.PutUint16(entry, id)
		order.PutUint16(entry[2:], kind)
		order.PutUint32(entry[4:], uint32(count))
		copy(entry[8:], value)
	}
	return block
}
