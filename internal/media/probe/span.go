package probe

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"hyraxtube/internal/media"
)

const (
	// pageSize divides the size of a chunk, so no read fetches two chunks.
	pageSize = 32 << 10
	maxPages = 8
	// maxBlock is the most that is held of one block of metadata.
	maxBlock = 1 << 20
	// maxSteps bounds the boxes, segments and elements visited in one file.
	maxSteps = 1 << 20
	// maxReach is how far from its end a file is searched for a landmark.
	maxReach = 256 << 20
)

var errTooManyParts = media.Errorf(media.ErrTooLarge, "the file has more than %d parts", maxSteps)

// file reads a source through a few cached pages. After the first failure,
// which it keeps, it yields nothing, so parsers need not check every read.
type file struct {
	src   media.Source
	pages []page // most recently used first
	steps int
	err   error
}

type page struct {
	off  int64
	data []byte
}

// at returns the bytes from off to the end of its page. They are valid until
// the next call.
func (f *file) at(off int64) []byte {
	if f.err != nil {
		return nil
	}
	start := off - off%pageSize
	i := slices.IndexFunc(f.pages, func(p page) bool { return p.off == start })
	if i < 0 {
		if len(f.pages) < maxPages {
			f.pages = append(f.pages, page{data: make([]byte, min(pageSize, f.src.Size()))})
		}
		i = len(f.pages) - 1
		data := f.pages[i].data[:min(pageSize, f.src.Size()-start)]
		if n, err := f.src.ReadAt(data, start); n < len(data) {
			if err == nil || errors.Is(err, io.EOF) {
				err = io.ErrUnexpectedEOF
			}
			f.err = fmt.Errorf("read at byte %d: %w", start, err)
			return nil
		}
		f.pages[i] = page{start, data}
	}
	p := f.pages[i]
	copy(f.pages[1:], f.pages[:i])
	f.pages[0] = p
	return p.data[off-start:]
}

// span is a run of a file's bytes. Whatever lies outside it reads as empty or
// zero, so no offset or length in a file can take a parser out of bounds. The
// zero span is empty.
type span struct {
	file      *file
	off, size int64
}

func open(src media.Source) span { return span{file: &file{src: src}, size: src.Size()} }

// step counts one turn of a loop over a file's parts, and reports whether the
// loop may go on.
func (s span) step() bool {
	if s.file.steps++; s.file.steps > maxSteps && s.file.err == nil {
		s.file.err = errTooManyParts
	}
	return s.file.err == nil
}

// slice returns as much of the n bytes at off as lies within s.
func (s span) slice(off, n int64) span {
	if off < 0 || off > s.size || n < 0 {
		return span{file: s.file}
	}
	return span{s.file, s.off + off, min(n, s.size-off)}
}

func (s span) from(off int64) span { return s.slice(off, s.size) }

// Size and ReadAt make a span a media.Source.
func (s span) Size() int64 { return s.size }

func (s span) ReadAt(p []byte, off int64) (int, error) {
	if n := s.fill(p, off); n < len(p) {
		return n, io.EOF
	}
	return len(p), nil
}

func (s span) fill(p []byte, off int64) (n int) {
	s = s.slice(off, int64(len(p)))
	for int64(n) < s.size {
		data := s.file.at(s.off + int64(n))
		if data == nil {
			break
		}
		n += copy(p[n:s.size], data)
	}
	return n
}

// bytes returns a copy of s, or of its first maxBlock bytes.
func (s span) bytes() []byte {
	p := make([]byte, min(s.size, maxBlock))
	return p[:s.fill(p, 0)]
}

func (s span) text(off, n int64) string { return string(s.slice(off, n).bytes()) }

// uint returns the big-endian number in the n bytes at off; n is at most 8.
func (s span) uint(off, n int64) (v int64) {
	var buf [8]byte
	if int64(s.fill(buf[:n], off)) < n {
		return 0
	}
	for _, b := range buf[:n] {
		v = v<<8 | int64(b)
	}
	return v
}

// little is uint for a little-endian number.
func (s span) little(off, n int64) (v int64) {
	for i := range n {
		v |= s.uint(off+i, 1) << (8 * i)
	}
	return v
}

// backward yields the offsets of mark in the last maxReach bytes of s, last first.
func (s span) backward(mark string) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		buf := make([]byte, pageSize+len(mark)-1)
		for end := s.size; end > max(0, s.size-maxReach) && s.step(); {
			start := max(0, end-1-(s.off+end-1)%pageSize)
			data := buf[:s.fill(buf[:int(end-start)+len(mark)-1], start)]
			for {
				i := bytes.LastIndex(data, []byte(mark))
				if i < 0 {
					break
				}
				if !s.step() || !yield(start+int64(i)) {
					return
				}
				data = data[:i]
			}
			end = start
		}
	}
}
