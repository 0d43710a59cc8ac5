package sensorlog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// lines reads a table line by line. Package encoding/csv would not end a line
// at a lone CR, bound its length, or tell that the last one was cut off.
type lines struct {
	scanner *bufio.Scanner
	text    []byte
	number  int   // counted from 1
	offset  int64 // bytes read so far
	ended   bool  // text had a line ending
}

func newLines(r io.Reader) *lines {
	l := &lines{scanner: bufio.NewScanner(r)}
	l.scanner.Buffer(make([]byte, headSize), maxLine)
	l.scanner.Split(l.split)
	return l
}

func (l *lines) next() bool {
	if !l.scanner.Scan() {
		return false
	}
	l.text = l.scanner.Bytes()
	l.number++
	return true
}

func (l *lines) err() error {
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return atLine(l.number+1, errLongLine)
	}
	return l.scanner.Err()
}

func atLine(number int, err error) error { return fmt.Errorf("line %d: %w", number, err) }

func (l *lines) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := 0
	for end < len(data) && data[end] != '\n' && data[end] != '\r' {
		end++
	}
	if len(data) == 0 || !atEOF && end+1 >= len(data) {
		return 0, nil, nil
	}
	l.ended = end < len(data)
	advance = min(end+1, len(data))
	if bytes.HasPrefix(data[end:], []byte("\r\n")) {
		advance++
	}
	l.offset += int64(advance)
	return advance, data[:end], nil
}

// splitCells appends a line's cells, without their quotes and padding, to cells.
func splitCells(cells [][]byte, line []byte, separator byte) [][]byte {
	for more := true; more; {
		line = bytes.TrimLeft(line, " ")
		quoted := 0
		for quoted < len(line) && line[quoted] == '"' {
			closing := bytes.IndexByte(line[quoted+1:], '"')
			if closing < 0 {
				break
			}
			quoted += closing + 2
		}
		cell := line
		end := bytes.IndexByte(line[quoted:], separator)
		if more = end >= 0; more {
			cell, line = line[:quoted+end], line[quoted+end+1:]
		}
		cell = bytes.TrimSpace(cell)
		if quoted > 0 {
			cell = bytes.TrimSpace(bytes.Trim(cell, `"`))
		}
		cells = append(cells, cell)
	}
	return cells
}

// cellAt returns a cell, or nothing if the row or the table lacks it.
func cellAt(cells [][]byte, i int) []byte {
	if i < 0 || i >= len(cells) {
		return nil
	}
	return cells[i]
}
