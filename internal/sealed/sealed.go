// Package sealed is the form that a copy has on another guest's phone.
//
// An original's chunk hashes, its bytes and some padding are cut into pieces of
// one size, and each piece is an age file. One age file for the whole could not
// be carried on with after a break, since its key is made afresh, and could not
// be checked for less than 64 KiB of a phone's uplink.
package sealed

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/bits"

	"filippo.io/age"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

const (
	// pieceData divides chunk.Size, so no piece is shared by two chunks.
	pieceData = 16 << 10
	// PieceSize is the length of a sealed piece: age's header, nonce, data and tag.
	PieceSize = 139 + 16 + pieceData + 16
	// sizeBits is how much of its length a copy gives away. Searches show an
	// item's exact size, by which a lender could otherwise tell which it holds.
	sizeBits = 6
)

// Copy is one item's sealed copy on one phone.
type Copy struct {
	key    Key
	id     media.ItemID
	size   int64 // of the original
	digest media.Digest
}

// Copy returns the form of an item's copy on the key's phone.
func (k Key) Copy(it media.Item) Copy { return Copy{k, it.ID, it.Size, it.Digest} }

// Name returns what the phone knows the copy by.
func (c Copy) Name() Name { return c.key.Name(c.id) }

func piecesFor(bytes int64) int64 { return (bytes + pieceData - 1) / pieceData }

// Pieces returns the number of pieces in the copy of an original of some size.
func Pieces(size int64) int64 {
	n := piecesFor(chunk.HashesLen(size)) + piecesFor(size)
	step := int64(1) << max(bits.Len64(uint64(n))-sizeBits, 0)
	return (n + step - 1) / step * step
}

// Size returns the bytes that the copy of an original of some size takes.
func Size(size int64) int64 { return Pieces(size) * PieceSize }

// start returns the number of the piece with which the original begins.
func (c Copy) start() int64 { return piecesFor(chunk.HashesLen(c.size)) }

// Seal returns the pieces from first up to, and not including, last.
func (c Copy) Seal(hashes chunk.Hashes, original io.ReaderAt, first, last int64) ([]byte, error) {
	out := bytes.NewBuffer(make([]byte, 0, (last-first)*PieceSize))
	data := make([]byte, pieceData)
	from := max(first-c.start(), 0) * pieceData
	rest := bufio.NewReaderSize(io.NewSectionReader(original, from, min((last-c.start())*pieceData, c.size)-from), chunk.Size)
	for i := first; i < last; i++ {
		clear(data)
		if offset := (i - c.start()) * pieceData; offset < 0 {
			copy(data, hashes[i*pieceData:])
		} else if n := min(pieceData, c.size-offset); n > 0 {
			if _, err := io.ReadFull(rest, data[:n]); err != nil {
				return nil, fmt.Errorf("read the original: %w", err)
			}
		}
		w, err := age.Encrypt(out, c.key.slot(c.id, i))
		if err != nil {
			return nil, err
		}
		_, err = w.Write(data)
		if err := errors.Join(err, w.Close()); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}
