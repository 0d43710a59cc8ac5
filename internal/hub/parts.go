package hub

import (
	"context"
	"errors"

	"hyraxtube/indexer"
	"hyraxtube/internal/access"
	"hyraxtube/internal/delivery"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/ingest"
	"hyraxtube/internal/library"
	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/replicator"
	"hyraxtube/internal/storage/disk"
	"hyraxtube/internal/transfer"
	"hyraxtube/summarizer"
)

// cacheSize bounds what is kept of items that passed through and are not being watched.
const cacheSize = 2 << 30

// parts is a hub that is built and not yet running.
type parts struct {
	data       *data
	identity   *phonelink.Identity
	library    *library.Library
	replicator *replicator.Replicator
	summarizer *summarizer.Summarizer
}

// assemble builds the parts, from the bottom row up.
func assemble(ctx context.Context, config Config) (_ *parts, err error) {
	d, err := openData(ctx, config.Data)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, d.close())
		}
	}()
	identity, err := d.identity(ctx)
	if err != nil {
		return nil, err
	}
	rack, err := disk.Open(d.path(rackDir))
	if err != nil {
		return nil, err
	}
	previews, err := disk.Open(d.path(previewsDir))
	if err != nil {
		return nil, err
	}
	index, err := indexer.Open(ctx, d.catalog, rack)
	if err != nil {
		return nil, err
	}
	phones := fleet.New(d.catalog)
	transfers, err := transfer.New(d.catalog, rack, phones, d.path(cacheDir), cacheSize)
	if err != nil {
		return nil, err
	}
	in, err := ingest.New(ctx, d.catalog, rack, previews, d.path(incomingDir))
	if err != nil {
		return nil, err
	}
	copier, err := replicator.New(ctx, d.catalog, rack, previews, transfers)
	if err != nil {
		return nil, err
	}
	return &parts{
		data:       d,
		identity:   identity,
		replicator: copier,
		summarizer: summarizer.New(d.catalog, rack, phones, transfers, index),
		library: &library.Library{
			Catalog:   d.catalog,
			Gate:      access.NewGate(d.catalog, string(identity.Fingerprint[:8]), config.AdminToken, config.GuestRate),
			Failures:  access.NewFailures(),
			Index:     index,
			Fleet:     phones,
			Ingest:    in,
			Delivery:  delivery.New(d.catalog, phones, transfers, previews, config.VenueNets),
			PublicURL: config.PublicURL,
			HubKey:    identity.Fingerprint,
		},
	}, nil
}
