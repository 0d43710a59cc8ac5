package indexer

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"hyraxtube/internal/media"
)

func BenchmarkMillion(b *testing.B) {
	f, r := newFixture(b), rand.New(rand.NewPCG(1, 2))
	items := make([]media.Item, 10_000)
	for range 100 {
		for i := range items {
			it := clip(0)
			it.Start = kickOff.Add(time.Duration(r.Int64N(int64(4 * time.Hour))))
			it.Place = &media.Point{Lat: 40 + 0.002*r.NormFloat64(), Lon: 0.002 * r.NormFloat64()}
			it.Rating = media.Rating{Source: media.Picture, Quality: 100 * r.Float64(), Curve: make([]byte, r.IntN(40))}
			if r.IntN(5) == 0 {
				it.Caption = fmt.Sprint("Olé from row ", r.IntN(100))
			}
			items[i] = it
		}
		f.store(items...)
	}
	b.Run("open-never-saved", func(b *testing.B) {
		for b.Loop() {
			f.open()
		}
	})
	x := f.open()
	check(b, x.Save(b.Context()))
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			f.open()
		}
	})
	b.Run("save-one-part", func(b *testing.B) {
		for b.Loop() {
			f.store(items[0])
			check(b, x.Save(b.Context()))
		}
	})
	b.Run("save-nothing", func(b *testing.B) {
		for b.Loop() {
			check(b, x.Save(b.Context()))
		}
	})
}
