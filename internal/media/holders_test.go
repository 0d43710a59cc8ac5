package media_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

func TestAnItemIsHeldByThePhonesThatHaveNotDroppedIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		it, holding := media.Item{State: media.Live, OnServer: rapid.Bool().Draw(t, "on the server")}, map[media.PhoneID]bool{}
		for range 12 {
			phone := rapid.SampledFrom([]media.PhoneID{"a", "b", "c"}).Draw(t, "phone")
			if rapid.Bool().Draw(t, "adds") {
				it.AddPhoneCopy(phone)
				holding[phone] = true
			} else {
				it.DropPhoneCopy(phone)
				delete(holding, phone)
			}
			got, want := slices.Sorted(slices.Values(it.Holders())), slices.Sorted(maps.Keys(holding))
			if !slices.Equal(got, want) || (it.State == media.Live) != (it.OnServer || len(want) > 0) {
				t.Fatalf("it is %s on %v, want %v", it.State, got, want)
			}
		}
	})
}
