package moments

import (
	"strings"
	"unique"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// store allocates an event's clips, and what they point to, many to a block. A
// collection then marks a few thousand objects in place of millions. Nothing
// is used twice, so a clip that has gone stays as it was, until the event has none.
type store struct {
	clips   [][]clip
	ids     strings.Builder
	ratings []rating
	curves  []byte
}

// seat is where a store has a clip.
type seat int32

const (
	clipsInBlock = 512
	bytesInBlock = 64 << 10
)

func (s *store) at(seat seat) *clip { return &s.clips[seat/clipsInBlock][seat%clipsInBlock] }

// add returns a new clip of an item.
func (s *store) add(it media.Item) *clip {
	if len(s.clips) == 0 || len(s.clips[len(s.clips)-1]) == clipsInBlock {
		s.clips = append(s.clips, make([]clip, 0, clipsInBlock))
	}
	last := len(s.clips) - 1
	s.clips[last] = append(s.clips[last], clip{facts: factsOf(it), seat: seat(last*clipsInBlock + len(s.clips[last]))})
	c := &s.clips[last][len(s.clips[last])-1]
	c.id = s.keepID(it.ID)
	s.refresh(c, it)
	return c
}

// refresh takes in what may change of a clip's item, and reports whether its rating has.
func (s *store) refresh(c *clip, it media.Item) (rerated bool) {
	c.audience, c.open = unique.Make(it.Audience), access.OpenToEvent(it.Audience)
	if c.rating.is(it.Rating) {
		return false
	}
	if c.rating = nil; it.Rating.Rated() {
		c.rating = &keep(&s.ratings, 4*clipsInBlock, rating{it.Rating.Quality, keep(&s.curves, bytesInBlock, it.Rating.Curve...)})[0]
	}
	return true
}

func (s *store) keepID(id media.ItemID) media.ItemID {
	if s.ids.Len()+len(id) > s.ids.Cap() {
		s.ids.Reset()
		s.ids.Grow(bytesInBlock)
	}
	s.ids.WriteString(string(id))
	return media.ItemID(s.ids.String()[s.ids.Len()-len(id):])
}

// keep copies values to the end of a block, or to a new one of a size, and returns the copy.
func keep[T any](block *[]T, size int, values ...T) []T {
	if len(*block)+len(values) > cap(*block) {
		*block = make([]T, 0, max(size, len(values)))
	}
	*block = append(*block, values...)
	return (*block)[len(*block)-len(values) : len(*block) : len(*block)]
}
