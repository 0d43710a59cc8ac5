package crowd

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog"
	"hyraxtube/internal/sensorlog/logshare"
	"hyraxtube/internal/sensorlog/logstore"
)

var (
	kickOff = time.Date(2026, 6, 14, 19, 58, 0, 0, time.UTC)
	seat    = CellAt(media.Point{Lat: 40.453, Lon: -3.688}).Corner(0.5, 0.5)
	event   = media.Event{Start: kickOff, End: kickOff.Add(time.Hour), Venue: &media.Circle{Point: seat, Radius: 400}}
	scope   = logshare.Scope{From: event.Start, To: event.End, Venue: event.Venue}
)

const metre = cellHeight / CellSide

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newMapper(t *testing.T) *Mapper {
	store, err := logstore.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return &Mapper{Store: store}
}

func ask(t *testing.T, m *Mapper, scope logshare.Scope, a Ask) (answer []byte, readings []Reading) {
	t.Helper()
	question, err := a.MarshalBinary()
	must(t, err)
	answer, err = m.Map(t.Context(), scope, question)
	must(t, err)
	readings, err = parseAll[Reading](answer)
	must(t, err)
	return answer, readings
}

// hop is what a phone feels as its owner jumps twice a second, half of it in the air.
func hop(seconds float64) float64 { return max(0, math.Pi*gravity*math.Sin(4*math.Pi*seconds)) }

func TestJumpsShowAtAnyRateWithOrWithoutGravity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rate, removed := rapid.IntRange(15, 400).Draw(t, "rate"), rapid.SampledFrom([]float64{0, gravity}).Draw(t, "removed")
		tilt, noise := rapid.Float64Range(0, math.Pi).Draw(t, "tilt"), rand.New(rand.NewPCG(3, 4))
		samples := make([]sensorlog.Sample, 20*rate)
		for i := range samples {
			seconds, up := float64(i)/float64(rate), gravity
			if seconds >= 12 {
				up = hop(seconds)
			}
			up += 0.3*noise.NormFloat64() - removed
			samples[i] = sensorlog.Sample{T: time.Duration(seconds * 1e9), Y: float32(up * math.Sin(tilt)), Z: float32(up * math.Cos(tilt))}
		}
		if got := secondsWithFlight(samples); got != 8 {
			t.Fatalf("it jumped for 8 seconds, and not %d", got)
		}
	})
}

// live records a minute in which a phone goes north at a speed, with a receiver
// that jitters, and bounces for some of the seconds.
func live(t *testing.T, m *Mapper, start time.Time, fixEvery int, speed float64, bouncing int) {
	jitter := rand.New(rand.NewPCG(1, 2))
	for i := range 60 * 25 {
		at, seconds := start.Add(time.Duration(i)*40*time.Millisecond), float64(i)/25
		z := 9.81
		if seconds < float64(bouncing) {
			z = hop(seconds)
		}
		must(t, m.Store.AddSample(at, 0, 0, float32(z)))
		if i%(25*fixEvery) == 0 {
			must(t, m.Store.AddFix(at, seat.Lat+(speed*(seconds-30)+2*jitter.NormFloat64())*metre, seat.Lon, 8))
			must(t, m.Store.AddWiFi(at, logstore.WiFi{RSSI: -70}))
		}
	}
}

func TestAMinuteBecomesOneReading(t *testing.T) {
	for name, c := range map[string]struct {
		fixEvery, bouncing int
		speed              float64
		jumping            int16
	}{
		"sitting":                {1, 0, 0, 0},
		"sitting, under Termux":  {30, 0, 0, 0},
		"walking":                {1, 0, 1.4, 0},
		"walking, under Termux":  {30, 0, 1.4, 0},
		"jumping for a third":    {1, 20, 0, 35},
		"running is not jumping": {1, 60, 3.5, 0},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMapper(t)
			const ahead = 7 * time.Second
			live(t, m, kickOff.Add(ahead), c.fixEvery, c.speed, c.bouncing)
			_, got := ask(t, m, scope, Ask{Offset: ahead})
			if len(got) != 1 || got[0].Minute.Start() != kickOff || got[0].Cell != CellAt(seat) || got[0].Has != 0b1111 {
				t.Fatalf("the readings are %+v", got)
			}
			if v := got[0].Values; v[Signal] != -70 || v[Jumping] != c.jumping || math.Abs(float64(v[Speed])/10-c.speed) > 0.2 {
				t.Errorf("the values are %v", v)
			}
		})
	}
}

func TestNothingLeavesFromOutsideTheVenueOrTheAgreedTime(t *testing.T) {
	m := newMapper(t)
	live(t, m, kickOff, 1, 0, 0)
	for name, s := range map[string]logshare.Scope{
		"no venue":       {From: scope.From, To: scope.To},
		"a whole city":   {From: scope.From, To: scope.To, Venue: &media.Circle{Point: seat, Radius: 20_000}},
		"another place":  {From: scope.From, To: scope.To, Venue: &media.Circle{Point: media.Point{Lat: seat.Lat + 100*metre, Lon: seat.Lon}, Radius: 60}},
		"begun too late": {From: kickOff.Add(time.Second), To: scope.To, Venue: scope.Venue},
		"ended too soon": {From: scope.From, To: kickOff.Add(59 * time.Second), Venue: scope.Venue},
	} {
		if _, got := ask(t, m, s, Ask{}); len(got) > 0 {
			t.Errorf("%s: it sent %+v", name, got)
		}
	}
}

func TestAPhoneIsCountedOnceAndALateLogStillCounts(t *testing.T) {
	m, round := newMapper(t), Round{}
	var counted Counted
	survey := func() []Reading {
		answer, readings := ask(t, m, scope, Ask{Counted: counted})
		for range 2 {
			var err error
			counted, _, err = round.Add(event, counted, answer, time.Now())
			must(t, err)
		}
		return readings
	}
	for i := range 4 { // across the hour
		must(t, m.Store.AddFix(kickOff.Add(time.Duration(i)*time.Minute), seat.Lat, seat.Lon, 5))
	}
	if first, second, third := survey(), survey(), survey(); len(first) != 4 || len(second)+len(third) != 0 {
		t.Fatalf("it sent %+v, then %+v and %+v", first, second, third)
	}
	must(t, m.Store.AddWiFi(kickOff.Add(time.Second), logstore.WiFi{RSSI: -55}))
	if late := survey(); len(late) != 1 || late[0].Has != 1<<Signal {
		t.Fatalf("it sent %+v", late)
	}
	for spot, tally := range round {
		if tally.Phones != 1 || len(round) != 5 {
			t.Errorf("%+v, of %d spots, has %+v", spot, len(round), tally)
		}
	}
}

func TestWhatNoHonestPhoneSendsAddsNothing(t *testing.T) {
	good := Reading{Minute: MinuteOf(kickOff), Cell: CellAt(seat), Has: 1, Values: [Sensors]int16{1}}
	for name, edit := range map[string]func(*Reading){
		"a crowd of one":    func(r *Reading) { r.Values[Density] = 500 },
		"faster than sound": func(r *Reading) { r.Has, r.Values[Speed] = 1<<Speed, 4000 },
		"before the event":  func(r *Reading) { r.Minute-- },
		"after it":          func(r *Reading) { r.Minute += 100 },
		"off the globe":     func(r *Reading) { r.Cell.Row = math.MaxInt32 },
		"once round it":     func(r *Reading) { r.Cell.Col += int32(math.Round(360 / r.Cell.width())) },
	} {
		r, round := good, Round{}
		edit(&r)
		answer, _ := binary.Append(nil, binary.LittleEndian, r)
		if counted, _, _ := round.Add(event, nil, answer, time.Now()); len(round)+len(counted) > 0 {
			t.Errorf("%s: it added %+v", name, round)
		}
	}
	if _, _, err := (Round{}).Add(event, nil, []byte{1, 2, 3}, time.Now()); err == nil {
		t.Error("an answer that was cut off was taken")
	}
}

func TestWhatIsShownChangesOnlyByFivePhonesOrMore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var pile Pile
		var all Tally
		for _, values := range rapid.SliceOf(rapid.SliceOfN(rapid.Int64Range(-120, -1), 1, 8)).Draw(t, "surveys") {
			var survey Tally
			for _, v := range values {
				survey = survey.Plus(Tally{1, v, v, v})
			}
			before := pile.Shown
			pile, all = pile.Plus(survey), all.Plus(survey)
			if pile.Shown != before && pile.Shown.Phones-before.Phones < Fewest || pile.Held.Phones >= Fewest || pile.Shown.Plus(pile.Held) != all {
				t.Fatalf("%+v became %+v, of %+v", before, pile, all)
			}
		}
	})
}

func TestCellsAreNearlySquareAndHoldTheirPoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := media.Point{Lat: rapid.Float64Range(-80, 80).Draw(t, "lat"), Lon: rapid.Float64Range(-179, 179).Draw(t, "lon")}
		c := CellAt(p)
		corner := c.Corner(0, 0)
		high, wide := corner.Distance(c.Corner(1, 0)), corner.Distance(c.Corner(0, 1))
		if math.Abs(high-CellSide) > 0.01 || math.Abs(wide-CellSide) > 1.5 || CellAt(c.Corner(0.5, 0.5)) != c ||
			p.Distance(c.Corner(0.5, 0.5)) > 19 || !c.In(media.Circle{Point: p, Radius: 1}) {
			t.Fatalf("%+v is %.2f by %.2f m", c, wide, high)
		}
	})
}

func TestRealWalkingIsNotTakenForJumping(t *testing.T) {
	corpus := os.Getenv("HYRAX_CORPUS")
	if corpus == "" {
		t.Skip("HYRAX_CORPUS is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(corpus, "sensors", "motion", "*.csv"))
	flying, all := map[string]float64{}, map[string]float64{}
	for _, path := range paths {
		f, err := media.OpenFile(path)
		must(t, err)
		log, err := sensorlog.Read(f, f.Size(), path, time.UTC)
		must(t, err)
		must(t, f.Close())
		activity, _, _ := strings.Cut(filepath.Base(path), "-")
		flying[activity], all[activity] = flying[activity]+float64(secondsWithFlight(log.Samples)), all[activity]+log.Duration().Seconds()
	}
	t.Logf("seconds with a flight: %v of %v", flying, all)
	if all["walk"] == 0 || flying["still"] > 0 || flying["walk"] > 0.05*all["walk"] {
		t.Error("too many")
	}
}

func TestAPlainLogMayGiveTheSignal(t *testing.T) {
	csv := "Time;Lat;Lon;RSSI (dBm)\n"
	for i, rssi := range []string{"-60", "", "n/a", "−70,0", "-127"} {
		csv += fmt.Sprintf("%d;%f;%f;%s\n", kickOff.Unix()+int64(10*i), seat.Lat, seat.Lon, rssi)
	}
	log, err := sensorlog.Read(strings.NewReader(csv), int64(len(csv)), "walk.csv", time.UTC)
	must(t, err)
	m := newMapper(t)
	must(t, m.Store.Import("walk.csv", log))
	if _, got := ask(t, m, scope, Ask{}); len(got) != 1 || got[0].Values[Signal] != -65 {
		t.Errorf("the readings are %+v", got)
	}
}
