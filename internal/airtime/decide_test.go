package airtime

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

func drawLoad(t *rapid.T, into *load, from Class) {
	for class := from; class < classes; class++ {
		own := &into[class]
		own.turns = rapid.IntRange(0, 6).Draw(t, "turns")
		own.uplinks, own.bytes = rapid.IntRange(0, own.turns).Draw(t, "uplinks"), int64(own.turns)*rapid.Int64Range(1, 4<<20).Draw(t, "bytes")
		own.likely = rapid.IntRange(0, 2).Draw(t, "likely")
		own.lingering, own.resting = rapid.Bool().Draw(t, "lingering"), rapid.Bool().Draw(t, "resting")
	}
}

func TestLaterClassesNeverDecideAndLimitsHold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var now load
		drawLoad(t, &now, Cue)
		most := rapid.SampledFrom([]limits{onePoint, unknownPoints(1), unknownPoints(200)}).Draw(t, "limits")
		c := candidate{sending: classes, Request: Request{
			Class: Class(rapid.IntRange(0, int(Background)).Draw(t, "class")), Bytes: 4 << 20, ToPhone: rapid.Bool().Draw(t, "to phone"),
		}}
		watchedFor := rapid.SampledFrom([]time.Duration{0, time.Minute}).Draw(t, "watched for")
		got, own := decide(c, &now, watchedFor, most), now[c.Class]
		if got == start && (!c.ToPhone && own.uplinks >= most.uplinks || c.Class >= Handover && own.bytes+c.Bytes > most.backgroundBytes) {
			t.Fatal("it starts over a limit")
		}
		if drawLoad(t, &now, c.Class+1); decide(c, &now, watchedFor, most) != got {
			t.Fatal("a later class changed the verdict")
		}
	})
}
