package logstore

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
)

// Kind is what a row is a reading of.
type Kind uint8

// The kinds, and their number. They are stored data.
const (
	Samples Kind = iota
	Fixes
	Batteries
	WiFis
	Kinds
)

// Row is a reading of any kind, in whole numbers.
type Row struct {
	At     int64 // Unix nanoseconds
	Values [3]int64
}

const (
	// blockRows keeps a block small enough to decode for one short window.
	blockRows  = 1024
	headerSize = 25
	maxPayload = blockRows * 4 * binary.MaxVarintLen64
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	errDamaged = errors.New("a block is damaged")
)

// block is the index entry of some sorted rows of one kind.
type block struct {
	first, last int64 // the times of its rows
	offset      int64
	size        uint32 // with its header
	kind        Kind
}

// appendBlock encodes rows after a header: checksum, payload size, kind, first
// and last time.
func appendBlock(out []byte, k Kind, rows []Row) []byte {
	start := len(out)
	out = append(out, make([]byte, 8)...)
	out = append(out, byte(k))
	out = binary.LittleEndian.AppendUint64(out, uint64(rows[0].At))
	out = binary.LittleEndian.AppendUint64(out, uint64(rows[len(rows)-1].At))
	out = AppendRows(out, rows[0].At, rows)
	binary.LittleEndian.PutUint32(out[start+4:], uint32(len(out)-start-headerSize))
	binary.LittleEndian.PutUint32(out[start:], crc32.Checksum(out[start+4:], castagnoli))
	return out
}

// parseHeader describes the block at the start of data, which lies at offset in
// its file. It reports false if no block can have that header.
func parseHeader(data []byte, offset int64) (block, bool) {
	payload := binary.LittleEndian.Uint32(data[4:])
	b := block{
		kind:   Kind(data[8]),
		first:  int64(binary.LittleEndian.Uint64(data[9:])),
		last:   int64(binary.LittleEndian.Uint64(data[17:])),
		offset: offset,
		size:   headerSize + payload,
	}
	return b, payload > 0 && payload <= maxPayload && b.kind < Kinds
}

func intact(data []byte) bool {
	return binary.LittleEndian.Uint32(data) == crc32.Checksum(data[4:], castagnoli)
}

// decode appends the rows of a block, whose bytes are data, to rows.
func (b block) decode(rows []Row, data []byte) ([]Row, error) {
	if !intact(data) {
		return nil, errDamaged
	}
	return DecodeRows(rows, b.first, data[headerSize:])
}

// AppendRows encodes rows as varints: for each the change in the time step, and
// in each value. A sensor's pace and readings change little, so these are short.
func AppendRows(out []byte, origin int64, rows []Row) []byte {
	last, step := Row{At: origin}, int64(0)
	for _, r := range rows {
		out = binary.AppendVarint(out, r.At-last.At-step)
		for i, v := range r.Values {
			out = binary.AppendVarint(out, v-last.Values[i])
		}
		last, step = r, r.At-last.At
	}
	return out
}

// DecodeRows appends to rows what AppendRows encoded.
func DecodeRows(rows []Row, origin int64, data []byte) ([]Row, error) {
	r, step := Row{At: origin}, int64(0)
	for len(data) > 0 {
		for _, field := range [...]*int64{&step, &r.Values[0], &r.Values[1], &r.Values[2]} {
			change, n := binary.Varint(data)
			if n <= 0 {
				return nil, errDamaged
			}
			*field, data = *field+change, data[n:]
		}
		r.At += step
		rows = append(rows, r)
	}
	return rows, nil
}
