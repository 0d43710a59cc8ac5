package sensorarchive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logshare"
	"hyraxtube/internal/storage"
)

// Text is one hour of a shared log as lines of text. They are made from the
// phone's pages as they are read, and stored nowhere.
type Text struct {
	Key  string
	Size int64
	// Sum changes when the readings do.
	Sum logshare.Sum

	mirror  mirror
	hour    logshare.Hour
	outline logshare.Outline
}

// offering is the latest offer of a call, and the mirror as it was then.
type offering struct {
	mirror
	offer logshare.Offer
}

// FollowTexts calls changed with all the hours that a phone shares, each time
// that they differ, until ctx ends. Mirror must be running for the same call.
func (a *Archive) FollowTexts(ctx context.Context, phone *fleet.Phone, changed func([]*Text)) {
	known := map[logshare.Hour]*Text{}
	for ctx.Err() == nil {
		var retry <-chan time.Time
		latest, next := a.account(phone.ID).offering.Get()
		if latest != nil && latest.phone == phone {
			if texts, err := latest.texts(ctx, known); err == nil {
				changed(texts)
			} else if retry = time.After(a.pace); ctx.Err() == nil {
				slog.DebugContext(ctx, "a phone did not outline its sensor log", "phone", phone.ID, "err", err)
			}
		}
		select {
		case <-next:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

// texts asks for the outline of each hour that is not as it is known.
func (o *offering) texts(ctx context.Context, known map[logshare.Hour]*Text) (texts []*Text, _ error) {
	scope := scopeOf(o.phone.Event)
	for _, h := range o.offer {
		if !overlaps(scope, h.Hour) {
			continue
		}
		t := known[h.Hour]
		if t == nil || t.Sum != h.Sum {
			ctx, cancel := context.WithTimeout(ctx, maxTurn)
			outline, err := o.phone.Link.LogOutline(ctx, logshare.Ask{Offset: o.offset, Hour: h.Hour})
			if cancel(); err != nil {
				return nil, err
			}
			t = &Text{
				Key: storage.LogTextKey(o.phone.Event.ID, o.phone.Guest.ID, o.phone.ID, h.Hour.Start()),
				Sum: outline.Sums.Sum(), mirror: o.mirror, hour: h.Hour, outline: outline,
			}
			for _, size := range outline.Sizes {
				t.Size += int64(size)
			}
		}
		if t.Size > 0 {
			texts = append(texts, t)
		}
	}
	clear(known)
	for _, t := range texts {
		known[t.hour] = t
	}
	return texts, nil
}

// Open returns the text from an offset on. Nothing crosses the air until it is read.
func (t *Text) Open(ctx context.Context, offset int64) io.Reader {
	r := &textReader{Text: t, ctx: ctx, skip: offset}
	for ; r.next < logshare.PagesPerHour && r.skip >= int64(t.outline.Sizes[r.next]); r.next++ {
		r.skip -= int64(t.outline.Sizes[r.next])
	}
	return r
}

var errChanged = errors.New("the phone's log is no longer as it outlined it")

type textReader struct {
	*Text
	ctx   context.Context
	next  int             // the page after the one in lines
	skip  int64           // how much of that page lies before the offset
	pages []logshare.Page // that came with an earlier one
	lines bytes.Buffer
}

func (r *textReader) Read(p []byte) (int, error) {
	for ; r.lines.Len() == 0; r.next++ {
		if r.next == logshare.PagesPerHour {
			return 0, io.EOF
		}
		if r.outline.Sizes[r.next] == 0 {
			continue
		}
		text, err := r.nextPage()
		if err != nil {
			return 0, err
		}
		r.lines.Write(text[r.skip:])
		r.skip = 0
	}
	return r.lines.Read(p)
}

func (r *textReader) nextPage() (text []byte, err error) {
	for len(r.pages) > 0 && r.pages[0].Index < r.next {
		r.pages = r.pages[1:]
	}
	if len(r.pages) == 0 {
		if err := r.mirror.phone.Status().Withholding.Err(); err != nil {
			return nil, err
		}
		ask := logshare.Ask{Offset: r.mirror.offset, Hour: r.hour, From: uint8(r.next)}
		if r.pages, err = r.mirror.pages(r.ctx, ask); err != nil {
			return nil, media.Errorf(media.ErrAway, "the phone could not supply its log: %v", err)
		}
	}
	if len(r.pages) == 0 || r.pages[0].Index != r.next || r.pages[0].Sum() != r.outline.Sums[r.next] {
		return nil, errChanged
	}
	if text, err = render(r.pages[0], scopeOf(r.mirror.phone.Event)); err == nil && len(text) != int(r.outline.Sizes[r.next]) {
		err = fmt.Errorf("%w: page %d has another length", errChanged, r.next)
	}
	return text, err
}

// render returns a page's text. A reading that should have stayed on the phone
// becomes a line of spaces, since the length has been promised.
func render(p logshare.Page, scope logshare.Scope) (text []byte, _ error) {
	rows, err := p.Rows()
	for _, row := range rows {
		start := len(text)
		if text = logshare.AppendLine(text, p.Kind(), row); !scope.Admits(p.Kind(), row) {
			copy(text[start:], bytes.Repeat([]byte(" "), len(text)-start-1))
		}
	}
	return text, err
}
