package logstore

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
)

// kind is what the rows of a block are readings of.
type kind uint8

const (
	sampleRows kind = iota
	fixRows
	batteryRows
	wifiRows
	kinds
)

// row is a reading of any kind, in whole numbers.
type row struct {
	at     int64 // Unix nanoseconds
	values [3]int64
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
	kind        kind
}

// appendBlock encodes rows as a header (checksum, payload size, kind, first and
// last time) and varints: for each row the change in the time step, and in each
// value. A sensor's pace and readings change little, so these are short.
func appendBlock(out []byte, k kind, rows []row) []byte {
	start := len(out)
	out = append(out, make([]byte, 8)...)
	out = append(out, byte(k))
	out = binary.LittleEndian.AppendUint64(out, uint64(rows[0].at))
	out = binary.LittleEndian.AppendUint64(out, uint64(rows[len(rows)-1].at))
	last, step := row{at: rows[0].at}, int64(0)
	for _, r := range rows {
		out = binary.AppendVarint(out, r.at-last.at-step)
		for i, v := range r.values {
			out = binary.AppendVarint(out, v-last.values[i])
		}
		last, step = r, r.at-last.at
	}
	binary.LittleEndian.PutUint32(out[start+4:], uint32(len(out)-start-headerSize))
	binary.LittleEndian.PutUint32(out[start:], crc32.Checksum(out[start+4:], castagnoli))
	return out
}

// parseHeader describes the block at the start of data, which lies at offset in
// its file. It reports false if no block can have that header.
func parseHeader(data []byte, offset int64) (block, bool) {
	payload := binary.LittleEndian.Uint32(data[4:])
	b := block{
		kind:   kind(data[8]),
		first:  int64(binary.LittleEndian.Uint64(data[9:])),
		last:   int64(binary.LittleEndian.Uint64(data[17:])),
		offset: offset,
		size:   headerSize + payload,
	}
	return b, payload > 0 && payload <= maxPayload && b.kind < kinds
}

func intact(data []byte) bool {
	return binary.LittleEndian.Uint32(data) == crc32.Checksum(data[4:], castagnoli)
}

// decode appends the rows of a block, whose bytes are data, to rows.
func (b block) decode(rows []row, data []byte) ([]row, error) {
	if !intact(data) {
		return nil, errDamaged
	}
	r, step := row{at: b.first}, int64(0)
	for data = data[headerSize:]; len(data) > 0; {
		for _, field := range [...]*int64{&step, &r.values[0], &r.values[1], &r.values[2]} {
			change, n := binary.Varint(data)
			if n <= 0 {
				return nil, errDamaged
			}
			*field, data = *field+change, data[n:]
		}
		r.at += step
		rows = append(rows, r)
	}
	return rows, nil
}
