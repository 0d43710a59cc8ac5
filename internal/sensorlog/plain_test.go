package sensorlog

import (
	"bytes"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestParseCSVIsTheReverseOfWriteCSV(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const years = 230 * 365 * int64(day)
		axis := rapid.Float32Range(-MaxAcceleration, MaxAcceleration)
		want := rapid.SliceOf(rapid.Custom(func(t *rapid.T) Sample {
			return Sample{time.Duration(rapid.Int64Range(-years, years).Draw(t, "t")), axis.Draw(t, "x"), axis.Draw(t, "y"), axis.Draw(t, "z")}
		})).Draw(t, "samples")
		var text bytes.Buffer
		if err := WriteCSV(&text, want); err != nil {
			t.Fatal(err)
		}
		got, err := ParseCSV(text.Bytes())
		if err != nil || len(got) != len(want) {
			t.Fatalf("%d samples of %d, and %v", len(got), len(want), err)
		}
		for i, s := range got {
			if w := want[i]; (s.T-w.T).Abs() > 2*time.Microsecond || s != (Sample{s.T, w.X, w.Y, w.Z}) {
				t.Fatalf("got %v, want %v", s, w)
			}
		}
	})
}

func TestParseCSVRefusesAnyOtherText(t *testing.T) {
	for _, rows := range []string{"1,2,3\n", "1,2,3,4", "1,2,3,4,5\n", "1,,3,4\n", "1,2,3,4e1\n", "1.2.3,2,3,4\n", "1,2,3,12345678901234567890\n"} {
		if samples, err := ParseCSV([]byte(plainHeader + rows)); err == nil {
			t.Errorf("%q gave %v", rows, samples)
		}
	}
}
