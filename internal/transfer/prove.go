package transfer

import (
	"bytes"
	"context"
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
	// Neither the cache nor another phone may answer for it.
	it.Phone, it.Spares, it.Lenders = phone.ID, nil, nil
	t.Release(it.ID)
	defer t.Release(it.ID)
	ctx, cancel := context.WithTimeout(ctx, proofTimeout)
	defer cancel()
	content, err := t.FromPhone(ctx, it, airtime.Background)
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = content.ReadAt(make([]byte, 1), rand.Int64N(it.Size))
	return err
}
