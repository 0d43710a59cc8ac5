package growth

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media/chunk"
)

func TestOnlyWritingFurtherIsGrowth(t *testing.T) {
	whole := make([]byte, 3*chunk.Size+100)
	_, _ = rand.NewChaCha8([32]byte{}).Read(whole)
	whole = bytes.ReplaceAll(whole, []byte{0}, []byte{1})

	rapid.Check(t, func(t *rapid.T) {
		follow := func(before Mark, data []byte, after time.Duration, openEnded bool) (Mark, bool) {
			src := bytes.NewReader(data)
			hashes, err := chunk.Sum(src)
			if err != nil {
				t.Fatal(err)
			}
			m, grew, err := Version{src, hashes, int64(after), openEnded}.Follow(before)
			if err != nil {
				t.Fatal(err)
			}
			return m, grew
		}
		edited := func(at int) []byte {
			data := slices.Clone(whole)
			data[at]++
			return data
		}
		size := rapid.OneOf(rapid.IntRange(2*headerSize, len(whole)-1), rapid.Just(2*chunk.Size)).Draw(t, "size")
		reserved := make([]byte, rapid.SampledFrom([]int{0, len(whole) - size}).Draw(t, "reserved"))
		openEnded := rapid.Bool().Draw(t, "open-ended")
		stub, grew := follow(Mark{}, slices.Concat(whole[:size], reserved), 0, openEnded)
		if grew {
			t.Fatal("a first version grew")
		}
		unfinished := openEnded || len(reserved) > 0
		for name, c := range map[string]struct {
			data  []byte
			after time.Duration
			want  bool
		}{
			"finished":         {whole, time.Minute, unfinished},
			"backdated":        {whole, -time.Hour, unfinished},
			"much later":       {whole, time.Hour, false},
			"unchanged":        {whole[:size], 0, false},
			"trimmed":          {whole[:size-1], 0, false},
			"header rewritten": {edited(rapid.IntRange(0, headerSize-1).Draw(t, "header")), 0, openEnded},
			"edited":           {edited(rapid.IntRange(headerSize, size-1).Draw(t, "edit")), 0, false},
		} {
			if _, got := follow(stub, c.data, c.after, false); got != c.want {
				t.Errorf("%s: grew = %v", name, got)
			}
		}
	})
}
