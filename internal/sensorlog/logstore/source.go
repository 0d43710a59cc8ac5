package logstore

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// Every file begins with magic and then the version of its format.
const (
	magic      = "HYRAXSL"
	version    = 1
	fileHeader = magic + string(rune(version))
)

// ErrNewer means that a later release wrote the store.
var ErrNewer = errors.New("written by a newer version of HyraxTube")

// source is the readings of one origin: an imported log, or the live recording.
type source struct {
	path    string
	blocks  []block // in the order written
	size    int64   // where the last intact block ends
	serial  int     // tells it from the sources that had its path before
	pending [Kinds][]Row
}

// loadSource indexes a file. It passes over a damaged block or a torn tail.
func loadSource(path string) (*source, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	s := &source{path: path}
	if err := s.index(bufio.NewReaderSize(f, headerSize+maxPayload)); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s.blocks = slices.Clone(s.blocks) // without the spare capacity
	return s, nil
}

func (s *source) index(in *bufio.Reader) error {
	header, err := in.Peek(len(fileHeader))
	if err != nil {
		return err
	}
	if string(header[:len(magic)]) == magic && header[len(magic)] > version {
		return ErrNewer
	}
	for offset, skip := int64(0), len(fileHeader); ; {
		_, _ = in.Discard(skip) // these bytes were peeked at
		offset += int64(skip)
		data, err := in.Peek(headerSize)
		if err != nil {
			return err
		}
		skip = 1 // after damage, the next block may begin anywhere
		b, ok := parseHeader(data, offset)
		if !ok {
			continue
		}
		if data, err = in.Peek(int(b.size)); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if err == nil && intact(data) {
			skip = int(b.size)
			s.blocks, s.size = append(s.blocks, b), offset+int64(b.size)
		}
	}
}

// write adds sorted rows to the end of the source's file, which is f.
func (s *source) write(f io.WriterAt, k Kind, rows []Row) error {
	var data []byte
	if s.size == 0 {
		data = []byte(fileHeader)
	}
	start := len(data)
	data = appendBlock(data, k, rows)
	if _, err := f.WriteAt(data, s.size); err != nil {
		return err
	}
	b, _ := parseHeader(data[start:], s.size+int64(start))
	s.blocks, s.size = append(s.blocks, b), s.size+int64(len(data))
	return nil
}

// read returns the rows of a kind in [from, to). Samples come sorted.
func (s *source) read(k Kind, from, to int64) ([]Row, error) {
	var f *os.File // opened only if needed: most sources are from other hours
	var rows, decoded []Row
	var data []byte
	for _, b := range s.blocks {
		if b.kind != k || b.last < from || b.first >= to {
			continue
		}
		var err error
		if f == nil {
			if f, err = os.Open(s.path); err != nil {
				return nil, err
			}
			defer f.Close()
			decoded = make([]Row, 0, blockRows)
		}
		data = slices.Grow(data[:0], int(b.size))[:b.size]
		if _, err = f.ReadAt(data, b.offset); err == nil {
			decoded, err = b.decode(decoded[:0], data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s at byte %d: %w", s.path, b.offset, err)
		}
		rows = extend(k, rows, decoded, from, to)
	}
	return extend(k, rows, s.pending[k], from, to), nil
}

// extend appends the part of later that lies in [from, to). If the phone's clock
// was set back, the two overlap, and later samples replace the earlier.
func extend(k Kind, rows, later []Row, from, to int64) []Row {
	later = later[before(later, from):]
	later = later[:before(later, to)]
	if k == Samples && len(later) > 0 {
		rows = rows[:before(rows, later[0].At+1)]
	}
	return append(rows, later...)
}

// before counts the sorted rows that are earlier than at.
func before(rows []Row, at int64) int {
	n, _ := slices.BinarySearchFunc(rows, at, func(r Row, at int64) int { return cmp.Compare(r.At, at) })
	return n
}
