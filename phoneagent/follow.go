package phoneagent

import (
	"context"
	"slices"

	"hyraxtube/internal/media"
	"hyraxtube/phoneagent/growth"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
)

// followItems keeps shared items attached to their files through renames, and
// drops those whose last file is gone.
func (p *publisher) followItems() error {
	var orphans []ledger.Item
	sought := map[int64]bool{} // the sizes of the items that have no file in sight
	for _, it := range p.ledger.Shared() {
		paths := p.ledger.Holders(it.Entry.Digest)
		if !slices.ContainsFunc(paths, p.inSight) {
			sought[it.Entry.Size] = true
		}
		if len(paths) == 0 {
			orphans = append(orphans, it)
		} else if err := p.follow(it, paths); err != nil {
			return err
		}
	}
	// A file that the rules hold back may still be a shared one under a new name.
	if len(sought) > 0 {
		for _, path := range p.ledger.Paths(func(f ledger.File) bool { return mayBeShared(f, sought) }) {
			if !p.dirty[path] && !p.hashing[path] {
				p.queued[path] = true
			}
		}
	}
	return p.dropOrphans(orphans)
}

// mayBeShared reports whether only its digest can tell a file from an item of one of these sizes.
func mayBeShared(f ledger.File, sizes map[int64]bool) bool {
	return sizes[f.Size] && !f.Hashed() && f.Problem == ""
}

func (p *publisher) sharedSizes() map[int64]bool {
	sizes := map[int64]bool{}
	for _, it := range p.ledger.Shared() {
		sizes[it.Entry.Size] = true
	}
	return sizes
}

// recogniseMoved finds the shared items among the files that a survey held
// back, so that the owner is not told that they are. It shares nothing new.
func (p *publisher) recogniseMoved(ctx context.Context) error {
	sizes := p.sharedSizes()
	for _, path := range p.ledger.Paths(func(f ledger.File) bool { return f.Held != rules.Share && mayBeShared(f, sizes) }) {
		f := p.ledger.File(path)
		o, err := readOriginal(ctx, path, f.Stamp, growth.Mark{}, p.rules.Event.Location())
		if err != nil || !p.ledger.Item(o.Digest).Shared() {
			continue // the first pass deals with it
		}
		if err := p.addCopy(p.withOriginal(f, o, nil)); err != nil {
			return err
		}
	}
	return nil
}

// follow gives an item the name of a file that holds it, and its owner's choice.
func (p *publisher) follow(it ledger.Item, paths []string) error {
	name, chosen := it.Entry.Name, it.Chosen
	if !slices.ContainsFunc(paths, func(path string) bool { return nameOf(path) == name }) {
		name = nameOf(paths[0])
	}
	chosen = chosen || slices.ContainsFunc(paths, func(path string) bool { return p.ledger.File(path).Chosen })
	if name == it.Entry.Name && chosen == it.Chosen {
		return nil
	}
	return p.ledger.Revise(it.Entry.Digest, func(it *ledger.Item) { it.Entry.Name, it.Chosen = name, chosen })
}

// dropOrphans drops each item that has no file, once a full look at the folder
// has left nothing that could be its new name or an edit of it.
func (p *publisher) dropOrphans(orphans []ledger.Item) error {
	looked := p.orphaned
	p.orphaned = map[media.Digest]bool{}
	if len(orphans) == 0 {
		return nil
	}
	sizes, edited := p.inProgress()
	for _, it := range orphans {
		digest := it.Entry.Digest
		if !looked[digest] {
			p.watcher.Distrust()
		}
		if !looked[digest] || sizes[it.Entry.Size] || edited[digest] {
			p.orphaned[digest] = true
			continue
		}
		if err := p.ledger.Drop(digest); err != nil {
			return err
		}
		p.console.Say("No longer shared, because it was deleted or edited: %s", it.Entry.Name)
	}
	return nil
}

// inProgress returns the sizes of the files whose digests are still to come,
// and the items that were last shared from their paths.
func (p *publisher) inProgress() (sizes map[int64]bool, edited map[media.Digest]bool) {
	sizes, edited = map[int64]bool{}, map[media.Digest]bool{}
	for _, paths := range []map[string]bool{p.dirty, p.queued, p.hashing} {
		for path := range paths {
			if seen, ok := p.watcher.Sighting(path); ok {
				sizes[seen.Size], edited[p.ledger.File(path).Was] = true, true
			}
		}
	}
	return sizes, edited
}
