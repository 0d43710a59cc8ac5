package transfer

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"time"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

// A phone gets this long to answer, and time to hash at the pace of a slow card.
const (
	proofTimeout = 30 * time.Second
	slowestHash  = 5 << 20 // bytes a second
)

// Rehash has a phone hash its copy of an item again, which takes no airtime and
// finds a file that has decayed. After a chunk.ErrMismatch the copy has been dropped.
func (t *Transfers) Rehash(ctx context.Context, phone *fleet.Phone, it media.Item) error {
	ctx, cancel := context.WithTimeout(ctx, proofTimeout+time.Duration(it.Size/slowestHash)*time.Second)
	defer cancel()
	digest, err := phone.Link.Map(ctx, jobs.Digest, it.Digest)
	if err != nil || bytes.Equal(digest, it.Digest[:]) {
		return err
	}
	t.Distrust(ctx, phone, it, chunk.ErrMismatch)
	return chunk.ErrMismatch
}

// Prove returns nil if a phone of its owner's has just shown that it holds an
// item. It hashes the whole file; and since it could answer that from memory, it
// then sends a chunk that is chosen at random.
func (t *Transfers) Prove(ctx context.Context, phone *fleet.Phone, it media.Item) error {
	if err := t.Rehash(ctx, phone, it); err != nil {
		return err
	}
	own := ownCopy{t, phone, it}
	err := t.sample(ctx, own, rand.Int64N(chunk.Count(it.Size)))
	if err != nil {
		own.Failed(ctx, err)
		return unsupplied(err)
	}
	return nil
}

// sample checks one chunk. It is no Reader's, for which the cache or another phone might answer.
func (t *Transfers) sample(ctx context.Context, from ownCopy, i int64) error {
	data := make([]byte, chunk.Span(i, i+1, from.item.Size).Size)
	turn, err := t.Air.Take(ctx, airtime.Request{
		Class: airtime.Background, Phone: from.phone.ID, Rack: from.phone.Rack(), Item: from.item.ID, Bytes: int64(len(data)),
	})
	if err != nil {
		return err
	}
	defer turn.End()
	ctx, cancel := context.WithTimeout(ctx, proofTimeout)
	defer cancel()
	hashes, err := from.Hashes(ctx)
	if err != nil {
		return err
	}
	body, err := from.Read(ctx, i, i+1)
	if err != nil {
		return err
	}
	defer body.Close()
	if _, err := io.ReadFull(&intake{body: body, turn: turn}, data); err != nil {
		return err
	}
	return hashes.Check(i, data)
}
