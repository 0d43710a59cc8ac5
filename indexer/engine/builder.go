package engine

import "hyraxtube/internal/media"

// Builder makes an Engine from many items at once, which is much quicker than
// putting them in one by one.
type Builder struct {
	engine *Engine
	rows   map[*node][]*row // for each tree; guarded by the engine's lock
}

// NewBuilder returns a Builder with no items.
func NewBuilder() *Builder {
	return &Builder{rows: map[*node][]*row{}, engine: &Engine{
		cellRows: cellRows,
		events:   map[media.EventID]*event{},
		guests:   dictionary[media.GuestID]{},
		kinds:    dictionary[media.Kind]{},
	}}
}

// Add takes live items that have not been added before. It is safe for
// concurrent use.
func (b *Builder) Add(items []media.Item) {
	rows := newRows(items)
	b.engine.mu.Lock()
	defer b.engine.mu.Unlock()
	for i := range items {
		tree := b.engine.admit(&items[i], &rows[i])
		b.rows[tree] = append(b.rows[tree], &rows[i])
	}
}

// Build returns the Engine. The Builder must not be used again.
func (b *Builder) Build() *Engine {
	for tree, rows := range b.rows {
		b.engine.plant(tree, rows)
	}
	return b.engine
}
