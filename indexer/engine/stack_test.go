package engine

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

// Whatever the stacks, the pages list the best match of each once, in its own
// place in the order, with exactly the stack's other matches behind it.
func TestStacksAgreeWithAScan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, items, b := drawWorld(t), map[int64]media.Item{}, NewBuilder()
		b.engine.cellRows = oneOf(t, 3, 150)
		stackOf, stacks := map[int64]int{}, map[int][]int64{}
		for n := range int64(60) {
			items[n], stackOf[n] = w.item(t, n), rapid.IntRange(0, 20).Draw(t, "stack")
			stacks[stackOf[n]] = append(stacks[stackOf[n]], n)
			b.Add([]media.Item{items[n]})
		}
		stacks[0] = append(stacks[0], 1000) // which the engine has yet to hear of
		e, caller, q := b.Build(), drawCaller(t), w.query(t, items)
		q.Stack = func(n int64) []int64 { return stacks[stackOf[n]] }

		matching := scan(items, caller, q)
		fronts, wantBehind := map[int]media.ItemID{}, map[media.ItemID][]media.ItemID{}
		for _, it := range slices.SortedFunc(slices.Values(matching), order(Query{Sort: ByQuality})) {
			if front, taken := fronts[stackOf[it.Number]]; taken {
				wantBehind[front] = append(wantBehind[front], it.ID)
			} else {
				fronts[stackOf[it.Number]] = it.ID
			}
		}
		var got, want []media.ItemID
		for _, it := range matching {
			if fronts[stackOf[it.Number]] == it.ID {
				want = append(want, it.ID)
			}
		}

		behind := map[media.ItemID][]media.ItemID{}
		for more := true; more; more = q.Cursor != "" {
			page, err := e.Search(caller, q)
			if err != nil || page.Total != len(matching) || page.Next != "" && len(page.IDs) != q.Limit {
				t.Fatalf("page %+v of %d matches, error %v", page, len(matching), err)
			}
			checkHistogram(t, page.Histogram, matching)
			maps.DeleteFunc(page.Behind, func(id media.ItemID, _ []media.ItemID) bool { return !slices.Contains(page.IDs, id) })
			maps.Copy(behind, page.Behind)
			got, q.Cursor = append(got, page.IDs...), page.Next
		}
		if !slices.Equal(got, want) || !reflect.DeepEqual(behind, wantBehind) {
			t.Fatalf("got %v with %v behind, want %v with %v", got, behind, want, wantBehind)
		}
	})
}
