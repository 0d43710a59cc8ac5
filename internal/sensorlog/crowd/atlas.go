package crowd

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"hyraxtube/internal/media"
)

// CellTotal is one cell's part of a map.
type CellTotal struct {
	Cell
	Total Total
}

// Sheet is a map of one sensor over some minutes: the cells that have anything
// to show, from the south-west, row by row.
type Sheet []CellTotal

func (c Cell) compare(d Cell) int {
	if c.Row != d.Row {
		return cmp.Compare(c.Row, d.Row)
	}
	return cmp.Compare(c.Col, d.Col)
}

// plus adds another sheet, in the room of s.
func (s Sheet) plus(other Sheet) Sheet {
	had, i := len(s), 0
	for _, c := range other {
		for i < had && s[i].compare(c.Cell) < 0 {
			i++
		}
		if i < had && s[i].Cell == c.Cell {
			s[i].Total = s[i].Total.Plus(c.Total)
		} else {
			s = append(s, c)
		}
	}
	if len(s) > had {
		slices.SortFunc(s, func(a, b CellTotal) int { return a.compare(b.Cell) })
	}
	return s
}

// Period is a sensor of an event, from one minute through another.
type Period struct {
	Event       media.EventID
	Sensor      Sensor
	First, Last Minute
}

// pageLengths are the minutes on a page of an Atlas. Each begins at a multiple
// of its length, so any four hours are made of some fifteen pages, which other questions share.
var pageLengths = []Minute{64, 8, 1}

// atlasCells bounds an Atlas, at 64 bytes each. A stadium's match has a third as many.
const atlasCells = 1 << 19

// Atlas answers for any period from the sheets of a few fixed ones, which it keeps.
type Atlas struct {
	read func(context.Context, Period) (Sheet, error)

	mu    sync.Mutex // guards what follows, and the pages' weights
	pages *simplelru.LRU[Period, *page]
	cells int
}

type page struct {
	sheet  func() (Sheet, error) // reads it once
	weight int
}

// NewAtlas returns an atlas of what read gives.
func NewAtlas(read func(context.Context, Period) (Sheet, error)) *Atlas {
	a := &Atlas{read: read}
	a.pages, _ = simplelru.NewLRU(math.MaxInt, func(_ Period, p *page) { a.cells -= p.weight }) // only a size of 0 fails
	return a
}

// sums holds the room in which pages are added up. Most questions keep only a few of the cells.
var sums = sync.Pool{New: func() any { return new(Sheet) }}

// Sheet returns the sheet of a period, with only the cells in an area unless that is nil.
func (a *Atlas) Sheet(ctx context.Context, whole Period, area *media.Circle) (Sheet, error) {
	room := sums.Get().(*Sheet)
	sum := (*room)[:0]
	defer func() { *room = sum; sums.Put(room) }()
	for part := whole; part.First <= whole.Last; part.First = part.Last + 1 {
		fits := func(n Minute) bool { return part.First%n == 0 && whole.Last-part.First >= n-1 }
		part.Last = part.First + pageLengths[slices.IndexFunc(pageLengths, fits)] - 1
		sheet, err := a.page(ctx, part)
		if err != nil {
			return nil, err
		}
		if sum = sum.plus(sheet); part.Last == whole.Last { // which may be the last minute that there is
			break
		}
	}
	return slices.Clone(slices.DeleteFunc(sum, func(c CellTotal) bool { return area != nil && !c.In(*area) })), nil
}

// page lists a page before reading it, so that Outdate finds one that is being read too early.
func (a *Atlas) page(ctx context.Context, period Period) (Sheet, error) {
	a.mu.Lock()
	p, listed := a.pages.Get(period)
	if !listed {
		p = &page{sheet: sync.OnceValues(func() (Sheet, error) { return a.read(context.WithoutCancel(ctx), period) })}
		a.pages.Add(period, p)
	}
	a.mu.Unlock()
	sheet, err := p.sheet()
	if !listed {
		a.weigh(period, p, sheet, err)
	}
	return sheet, err
}

func (a *Atlas) weigh(period Period, p *page, sheet Sheet, err error) {
	const cover = 8 // what an empty page takes
	a.mu.Lock()
	defer a.mu.Unlock()
	if current, _ := a.pages.Peek(period); current != p {
		return
	}
	if err != nil {
		a.pages.Remove(period)
		return
	}
	p.weight = cover + cap(sheet)
	for a.cells += p.weight; a.cells > atlasCells; {
		a.pages.RemoveOldest()
	}
}

// Outdate drops the pages that a round has added to. Call it once that can be read.
func (a *Atlas) Outdate(event media.EventID, round Round) {
	changed := map[Period]bool{}
	for spot := range round {
		for _, n := range pageLengths {
			first := spot.Minute - spot.Minute%n
			changed[Period{event, spot.Sensor, first, first + n - 1}] = true
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for period := range changed {
		a.pages.Remove(period)
	}
}
