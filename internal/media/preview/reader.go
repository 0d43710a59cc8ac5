package preview

import (
	"context"
	"errors"
	"fmt"
	"io"

	"hyraxtube/internal/media"
)

// A reader feeds a decoder from a source until the context ends. It remembers
// why it stopped, since a decoder cannot tell a bad file from a lost phone.
type reader struct {
	ctx     context.Context
	section *io.SectionReader
	err     error
}

func newReader(ctx context.Context, src media.Source) *reader {
	return &reader{ctx: ctx, section: io.NewSectionReader(src, 0, src.Size())}
}

func (r *reader) Read(p []byte) (n int, err error) {
	if err = r.ctx.Err(); err == nil {
		n, err = r.section.Read(p)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

// blame returns the reader's error if it had one, and otherwise makes the
// decoder's, if any, a media.ErrUnreadable.
func (r *reader) blame(decoding error) error {
	switch {
	case r.err != nil:
		return fmt.Errorf("read: %w", r.err)
	case decoding != nil:
		return media.Errorf(media.ErrUnreadable, "%w", decoding)
	}
	return nil
}
