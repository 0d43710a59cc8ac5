package library

import (
	"context"
	"net/url"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/look"
	"hyraxtube/internal/similar"
)

// DefaultMatches is how many similar items are given unless more are asked for.
const DefaultMatches = 24

// SimilarParameters lists what a search for similar items takes.
var SimilarParameters = []Parameter{
	{"by", "string", "picture or sound. The default is picture, unless the example has none."},
	{"limit", "integer", "The most items to give: 24 by default, and never more than 100."},
}

// Sense is what of an example is compared.
type Sense string

// The senses.
const (
	ByPicture Sense = "picture"
	BySound   Sense = "sound"
)

func (s Sense) job() string {
	if s == BySound {
		return jobs.Sound
	}
	return jobs.Look
}

// measure returns as much of the job's summary as an example needs.
func (s Sense) measure(ctx context.Context, in jobs.Input) ([]byte, error) {
	if s == BySound {
		return jobs.Map(ctx, jobs.Sound, in)
	}
	first, err := jobs.FirstLook(ctx, in)
	return first.Bytes(), err
}

// Likeness is what a search for similar items found.
type Likeness struct {
	By      Sense
	Matches []Match // the best first
	// Note says why nothing, or not everything, could be compared, if that is so.
	Note string
}

// Match is an item, and how like the example it is.
type Match struct {
	Item
	Grade similar.Grade
}

// likeQuery is the parameters of a search for similar items.
type likeQuery struct {
	by    Sense // or empty
	limit int
}

func parseLike(values url.Values) (likeQuery, error) {
	p := params{values: values}
	q := likeQuery{Sense(p.text("by")), DefaultMatches}
	if p.text("limit") != "" {
		q.limit = min(p.limit(), similar.MaxMatches)
	}
	if q.by != "" && q.by != ByPicture && q.by != BySound {
		p.fail("by", "%.40q is not picture or sound", q.by)
	}
	return q, p.err
}

// settle chooses the sense for an example of a kind.
func (q *likeQuery) settle(kind media.Kind) error {
	switch {
	case kind == media.Photo && q.by == BySound:
		return invalid("by", "a photo has no sound")
	case kind == media.Audio && q.by == ByPicture:
		return invalid("by", "a sound has no picture")
	case kind == media.Audio:
		q.by = BySound
	case q.by == "":
		q.by = ByPicture
	}
	return nil
}

// SimilarTo finds what is like an item, among the others of its event that the
// caller may see.
func (l *Library) SimilarTo(ctx context.Context, caller access.Caller, id media.ItemID, values url.Values) (Likeness, error) {
	it, err := l.visible(ctx, caller, id)
	if err != nil {
		return Likeness{}, err
	}
	q, err := parseLike(values)
	if err == nil {
		err = q.settle(it.Kind)
	}
	if err != nil {
		return Likeness{}, err
	}
	summaries, err := l.Catalog.Summaries(ctx, q.by.job(), []media.ItemID{id})
	if err != nil {
		return Likeness{}, err
	}
	summary, made := summaries[id]
	if !made {
		return Likeness{By: q.by, Note: "Its " + string(q.by) + " has not been measured yet. That is done on its phone or, failing that, once the server has a copy."}, nil
	}
	return l.like(ctx, caller, q, similar.Query{Event: it.Event, Except: id}, example{summary, it.Start})
}

// example is what a search for similar items starts from.
type example struct {
	summary []byte
	start   time.Time // or zero
}

// like finds what is like an example.
func (l *Library) like(ctx context.Context, caller access.Caller, q likeQuery, where similar.Query, e example) (Likeness, error) {
	where.Admit, where.Limit = notHiddenFrom(caller), q.limit
	compare := l.lookingLike
	if q.by == BySound {
		compare = l.soundingLike
	}
	matches, note, err := compare(ctx, caller, where, e)
	if err != nil {
		return Likeness{}, err
	}
	found := Likeness{By: q.by, Note: note}
	ids, grades := make([]media.ItemID, len(matches)), make(map[media.ItemID]similar.Grade, len(matches))
	for i, m := range matches {
		ids[i], grades[m.ID] = m.ID, m.Grade
	}
	items, err := l.listed(ctx, caller, ids)
	for _, it := range items {
		found.Matches = append(found.Matches, Match{it, grades[it.ID]})
	}
	return found, err
}

func (l *Library) lookingLike(ctx context.Context, caller access.Caller, q similar.Query, e example) (_ []similar.Match, note string, err error) {
	if len(e.summary) == 0 {
		return nil, "It has no picture that can be compared.", nil
	}
	looks, err := look.Parse(e.summary)
	if err == nil {
		err = l.Similar.Await(ctx)
	}
	if err != nil {
		return nil, "", err
	}
	return l.Similar.LookingLike(caller, q, looks[0]), "", nil
}

func (l *Library) soundingLike(ctx context.Context, caller access.Caller, q similar.Query, e example) (_ []similar.Match, note string, err error) {
	if len(e.summary) == 0 {
		return nil, "It has no sound that can be compared: that takes a second or more that is not silent or unchanging.", nil
	}
	matches, whole, err := l.Similar.SoundingLike(ctx, caller, q, e.summary, e.start)
	switch {
	case whole:
	case e.start.IsZero():
		note = "There are too many recordings to compare them all, so only the latest were."
	default:
		note = "There are too many recordings to compare them all, so only those nearest in time were."
	}
	return matches, note, err
}
