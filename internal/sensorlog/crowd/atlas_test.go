package crowd

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// spots is the plainest store that there could be.
type spots Round

func (s spots) read(_ context.Context, p Period) (sheet Sheet, err error) {
	totals := map[Cell]Total{}
	for spot, t := range s {
		if spot.Sensor == p.Sensor && spot.Minute >= p.First && spot.Minute <= p.Last {
			totals[spot.Cell] = totals[spot.Cell].Plus(Total{t, 1, t.Phones, t.Phones})
		}
	}
	for _, cell := range slices.SortedFunc(maps.Keys(totals), Cell.compare) {
		sheet = append(sheet, CellTotal{cell, totals[cell]})
	}
	return sheet, nil
}

func TestAnAtlasAnswersAsItsStoreWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		store := spots{}
		atlas := NewAtlas(store.read)
		base := rapid.SampledFrom([]Minute{0, 29_000_003, math.MaxInt32 - 200}).Draw(t, "base")
		minute := rapid.Map(rapid.Int32Range(0, 200), func(n int32) Minute { return base + Minute(n) })
		sensor, coordinate := rapid.SampledFrom([]Sensor{Signal, Speed}), rapid.Int32Range(-1, 1)
		t.Repeat(map[string]func(*rapid.T){
			"survey": func(t *rapid.T) {
				spot := Spot{sensor.Draw(t, "sensor"), minute.Draw(t, "minute"), Cell{coordinate.Draw(t, "row"), coordinate.Draw(t, "col")}}
				v := rapid.Int64Range(-9, 9).Draw(t, "value")
				store[spot] = store[spot].Plus(Tally{1, v, v, v})
				atlas.Outdate("cup", Round{spot: {}})
			},
			"ask": func(t *rapid.T) {
				a, b := minute.Draw(t, "from"), minute.Draw(t, "to")
				p := Period{"cup", sensor.Draw(t, "sensor"), min(a, b), max(a, b)}
				want, _ := store.read(t.Context(), p)
				got, err := atlas.Sheet(t.Context(), p, nil)
				if err != nil || !slices.Equal(got, want) {
					t.Fatalf("%v: got %v, %v; want %v", p, got, err, want)
				}
				clear(got) // it is the caller's
			},
		})
	})
}

func TestAnAtlasKeepsNeitherAFailureNorAnOvertakenRead(t *testing.T) {
	spot, reads := Spot{Sensor: Speed, Minute: 9}, 0
	var atlas *Atlas
	atlas = NewAtlas(func(context.Context, Period) (Sheet, error) {
		switch reads++; reads {
		case 1:
			return nil, errors.New("the disk is busy")
		case 2:
			atlas.Outdate("cup", Round{spot: {}})
		}
		return nil, nil
	})
	for i, want := range []int{1, 2, 3, 3} {
		if _, err := atlas.Sheet(t.Context(), Period{"cup", Speed, 9, 9}, nil); reads != want || (err != nil) != (i == 0) {
			t.Errorf("question %d: %d reads, want %d; %v", i, reads, want, err)
		}
	}
}

func TestAnAtlasIsBounded(t *testing.T) {
	large := make(Sheet, 1, atlasCells/10)
	atlas := NewAtlas(func(context.Context, Period) (Sheet, error) { return large, nil })
	if _, err := atlas.Sheet(t.Context(), Period{"cup", Speed, 0, 24 * 60}, nil); err != nil || atlas.pages.Len() != 9 {
		t.Errorf("it keeps %d pages of over a tenth of its room; %v", atlas.pages.Len(), err)
	}
}
