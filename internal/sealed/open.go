package sealed

import (
	"bytes"
	"fmt"
	"io"

	"filippo.io/age"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

// Fetch asks a copy's phone for a range of it.
type Fetch func(media.Extent) (io.ReadCloser, error)

// Hashes reads the original's chunk hashes from the copy. Like the other
// methods that read, it returns chunk.ErrMismatch only for bytes that came and
// were wrong, and never because the phone stopped sending.
func (c Copy) Hashes(fetch Fetch) (chunk.Hashes, error) {
	hashes, err := c.readAll(fetch, 0, chunk.HashesLen(c.size))
	if err == nil && hashes.Digest(c.size) != c.digest {
		return nil, fmt.Errorf("chunk hashes: %w", chunk.ErrMismatch)
	}
	return hashes, err
}

// Read returns the chunks of the original from first up to last. The caller closes it.
func (c Copy) Read(fetch Fetch, first, last int64) (io.ReadCloser, error) {
	span := chunk.Span(first, last, c.size)
	return c.open(fetch, c.start()+span.Offset/pieceData, span.Size)
}

// Check proves that the phone has one piece.
func (c Copy) Check(fetch Fetch, piece int64) error {
	_, err := c.readAll(fetch, piece, pieceData)
	return err
}

func (c Copy) readAll(fetch Fetch, piece, size int64) (chunk.Hashes, error) {
	r, err := c.open(fetch, piece, size)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func (c Copy) open(fetch Fetch, piece, size int64) (io.ReadCloser, error) {
	body, err := fetch(media.Extent{Offset: piece * PieceSize, Size: piecesFor(size) * PieceSize})
	if err != nil {
		return nil, err
	}
	return &opener{copy: c, body: body, next: piece, left: size}, nil
}

// opener decrypts a run of pieces.
type opener struct {
	copy  Copy
	body  io.ReadCloser
	next  int64  // the piece that body is at
	left  int64  // bytes to decrypt
	ready []byte // decrypted and not yet read

	sealed [PieceSize]byte
	data   [pieceData]byte
}

func (o *opener) Read(p []byte) (int, error) {
	if len(o.ready) == 0 {
		if err := o.advance(); err != nil {
			return 0, err
		}
	}
	n := copy(p, o.ready)
	o.ready = o.ready[n:]
	return n, nil
}

func (o *opener) advance() error {
	if o.left == 0 {
		return io.EOF
	}
	if _, err := io.ReadFull(o.body, o.sealed[:]); err != nil {
		return media.Errorf(media.ErrAway, "piece %d did not arrive: %v", o.next, err)
	}
	r, err := age.Decrypt(bytes.NewReader(o.sealed[:]), o.copy.key.slot(o.copy.id, o.next))
	if err == nil {
		_, err = io.ReadFull(r, o.data[:])
	}
	if err != nil { // its text may quote the phone's bytes
		return fmt.Errorf("piece %d: %w", o.next, chunk.ErrMismatch)
	}
	o.ready = o.data[:min(o.left, pieceData)]
	o.next, o.left = o.next+1, o.left-int64(len(o.ready))
	return nil
}

func (o *opener) Close() error { return o.body.Close() }
