package placement

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

func TestEvictable(t *testing.T) {
	now := time.Now()
	for name, c := range map[string]struct {
		change func(*media.Item, *media.Event)
		want   bool
	}{
		"merely watched":        {func(it *media.Item, _ *media.Event) { it.Demand = 4 }, true},
		"its owner asked":       {func(it *media.Item, _ *media.Event) { it.Asked = 2 }, false},
		"an organiser asked":    {func(it *media.Item, _ *media.Event) { it.Order(2) }, false},
		"uploaded too":          {func(it *media.Item, _ *media.Event) { it.Uploaded = true }, false},
		"gone from its phone":   {func(it *media.Item, _ *media.Event) { it.DropPhoneCopy("own") }, false},
		"only lent besides":     {func(it *media.Item, _ *media.Event) { it.AddLentCopy("other"); it.DropPhoneCopy("own") }, false},
		"the event is on":       {func(_ *media.Item, e *media.Event) { e.End = now.Add(time.Minute) }, true},
		"the event is over":     {func(_ *media.Item, e *media.Event) { e.End = now.Add(-time.Minute) }, false},
		"it collects all there": {func(_ *media.Item, e *media.Event) { e.Collect = media.CollectAll }, false},
	} {
		it, event := media.Item{State: media.Live, Phone: "own", OnPhone: true, OnServer: true, Asked: 1}, media.Event{}
		if c.change(&it, &event); Evictable(it, event, now) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}

func TestEvict(t *testing.T) {
	copies := []Stored{{Item: "a", Size: 1}, {Item: "b", Size: 10, Heat: 0.5}, {Item: "c", Size: 5, Heat: 2}}
	for name, c := range map[string]struct {
		worth Heat
		need  int64
		want  string
	}{
		"the coldest is enough":       {2, 1, "a true"},
		"a large one spares a small":  {2, 10, "b true"},
		"both are needed":             {2, 11, "ab true"},
		"the rest are nearly as hot":  {4, 12, " false"},
		"a request beats any viewers": {Worth(true, 0), 16, "abc true"},
		"all would not be enough":     {Worth(true, 0), 17, " false"},
		"nobody watches it":           {0, 1, " false"},
	} {
		victims, enough := Evict(copies, c.worth, c.need)
		var ids media.ItemID
		for _, v := range victims {
			ids += v.Item
		}
		if got := fmt.Sprint(ids, " ", enough); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// Whatever the sizes and heats, items that are refused and keep asking come to rest.
func TestARackNeitherOverflowsNorThrashes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		free := rapid.Int64Range(0, 100).Draw(t, "budget")
		var rack, outside []Stored
		for i := range rapid.IntRange(1, 12).Draw(t, "items") {
			outside = append(outside, Stored{
				Item: media.ItemID(fmt.Sprint(i)), Size: rapid.Int64Range(1, 60).Draw(t, "size"), Heat: Heat(rapid.IntRange(0, 200).Draw(t, "heat")) / 4,
			})
		}
		for tries, refusals := 0, 0; refusals < len(outside); tries++ {
			if tries > 1000 {
				t.Fatalf("copies are still changing places: %v", rack)
			}
			next := outside[0]
			slices.SortFunc(rack, Coldest)
			victims, enough := Evict(rack, next.Heat, next.Size-free)
			if outside = outside[1:]; !enough {
				outside, refusals = append(outside, next), refusals+1
				continue
			}
			rack = append(slices.DeleteFunc(rack, func(c Stored) bool { return slices.Contains(victims, c) }), next)
			outside, refusals, free = append(outside, victims...), 0, free-next.Size
			for _, v := range victims {
				free += v.Size
			}
			if free < 0 || slices.ContainsFunc(victims, func(v Stored) bool { return v.Size <= free || v.Heat >= next.Heat/2 }) {
				t.Fatalf("%v made way for %v, and %d bytes are free", victims, next, free)
			}
		}
	})
}
