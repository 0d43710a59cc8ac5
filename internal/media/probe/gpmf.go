package probe

import (
	"iter"
	"math"
)

// record is one entry of GoPro's metadata format, GPMF. Its span is the
// payload: a list of rows of one size, or more records.
type record struct {
	span
	key  string
	kind byte
}

func (s span) records() iter.Seq[record] {
	return func(yield func(record) bool) {
		for rest := s; rest.size >= 8 && rest.uint(0, 4) != 0 && rest.step(); {
			size := rest.uint(5, 1) * rest.uint(6, 2) // of a row, times the rows
			if !yield(record{rest.slice(8, size), rest.text(0, 4), byte(rest.uint(4, 1))}) {
				return
			}
			rest = rest.from(8 + (size+3)&^3)
		}
	}
}

// record returns the first record in s with a key, or an empty one.
func (s span) record(key string) record {
	for r := range s.records() {
		if r.key == key {
			return r
		}
	}
	return record{}
}

// stream returns the first stream in a payload that holds a key, or an empty span.
func stream(payload span, key string) span {
	for device := range payload.records() {
		if device.key != "DEVC" {
			continue
		}
		for r := range device.records() {
			if r.key == "STRM" && r.record(key).size > 0 {
				return r.span
			}
		}
	}
	return span{}
}

// numbers returns a record's values, row after row.
func (r record) numbers() []float64 {
	width := int64(4)
	if r.kind == 's' || r.kind == 'S' {
		width = 2
	}
	values := make([]float64, min(r.size, maxBlock)/width)
	for i := range values {
		switch v := r.uint(int64(i)*width, width); r.kind {
		case 's':
			values[i] = float64(int16(v))
		case 'l':
			values[i] = float64(int32(v))
		case 'S', 'L':
			values[i] = float64(v)
		case 'f':
			values[i] = float64(math.Float32frombits(uint32(v)))
		default:
			return nil
		}
	}
	return values
}

// divisors returns what to divide the first n columns of a stream by. A stream
// gives one for each column, one for all, or none.
func divisors(stream span, n int) []float64 {
	given := stream.record("SCAL").numbers()
	if len(given) == 0 {
		given = []float64{1}
	}
	scale := make([]float64, n)
	for i := range scale {
		scale[i] = given[min(i, len(given)-1)]
	}
	return scale
}
