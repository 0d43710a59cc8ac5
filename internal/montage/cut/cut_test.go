package cut

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/media"
)

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

// take returns an aligned clip with a second for each digit of curve, which is a tenth of its steadiness.
func take(id string, offset float64, curve string, changes ...func(*Take)) Take {
	t := Take{Offset: seconds(offset), Aligned: true}
	t.ID, t.Owner, t.Kind, t.Duration = media.ItemID(id), media.GuestID(id), media.Video, seconds(float64(len(curve)))
	t.Rating = media.Rating{Source: media.Accelerometer, Quality: 50}
	for _, digit := range []byte(curve) {
		t.Rating.Curve = append(t.Rating.Curve, 10*(digit-'0'))
	}
	for _, change := range changes {
		change(&t)
	}
	return t
}

func unaligned(t *Take) { t.Aligned = false }
func mute(t *Take)      { t.Aligned, t.Mute = false, true }
func unrated(t *Take)   { t.Rating = media.Rating{} }
func unseen(t *Take)    { t.Kind = media.Audio }
func beside(t *Take)    { t.Place = &media.Point{Lat: 40, Lon: -3} }

func written(shots []media.Shot) string {
	var words []string
	for _, s := range shots {
		words = append(words, fmt.Sprintf("%s:%g-%g", s.Item, s.At.Seconds(), s.End().Seconds()))
	}
	return strings.Join(words, " ")
}

func TestPlan(t *testing.T) {
	for name, c := range map[string]struct {
		takes        []Take
		shots, sound string
	}{
		"nothing":                   {nil, "", ""},
		"too short for a shot":      {[]Take{take("a", 0.5, "99")}, "", ""},
		"one clip alone":            {[]Take{take("a", 0, "999999999999", unaligned)}, "a:0-12", "a:0-12"},
		"the steadiest each time":   {[]Take{take("a", 0, "99992222"), take("b", 0, "22229999")}, "a:0-4 b:4-8", "a:0-8"},
		"no flash of an angle":      {[]Take{take("a", 0, "888688"), take("b", 0, "111911")}, "a:0-6", "a:0-6"},
		"a change when it is dull":  {[]Take{take("a", 0, "999999999999999"), take("b", 0, "888888999888888")}, "a:0-6 b:6-9 a:9-15", "a:0-15"},
		"paid for out of the lead":  {[]Take{take("a", 0, "999999999999999222"), take("b", 0, "888888888888888888")}, "a:0-6 b:6-9 a:9-15 b:15-18", "a:0-18"},
		"but never out of the mean": {[]Take{take("a", 0, "999999999999999"), take("b", 0, "888888888888888")}, "a:0-15", "a:0-15"},
		"a third view before the first again": {
			[]Take{take("a", 0, "999111888"), take("b", 0, "111999111"), take("c", 0, "111111888")}, "a:0-3 b:3-6 c:6-9", "a:0-9"},
		"another view before a neighbour's": {
			[]Take{take("a", 0, "9999111", beside), take("b", 0, "1111888", beside), take("c", 0, "1111888")}, "a:0-4 c:4-7", "a:0-7"},
		"unrated is better than bad": {[]Take{take("a", 0, "1111"), take("b", 0, "0000", unrated)}, "b:0-4", "b:0-4"},
		"aligned before steadier":    {[]Take{take("a", 0, "7777"), take("b", 0, "9999", unaligned)}, "a:0-4", "a:0-4"},
		"unaligned before awful":     {[]Take{take("a", 0, "1111"), take("b", 0, "9999", unaligned)}, "b:0-4", "a:0-4"},
		"no clip spans it":           {[]Take{take("a", -1, "9999911"), take("b", 3.5, "9999999")}, "a:0-4 b:4-10", "a:0-6 b:5.5-10"},
		"sound from a recording":     {[]Take{take("a", 0, "9999", mute), take("b", 0, "9999", unseen)}, "a:0-4", "b:0-4"},
		"all silent":                 {[]Take{take("a", 0, "9911", mute), take("b", 0, "1199", mute)}, "a:0-2 b:2-4", ""},
		"unaligned sound fills a hole": {
			[]Take{take("a", 0, "99999999", unaligned), take("b", 4, "1111")}, "a:0-8", "a:0-4.5 b:4-8"},
		"the busier side of a gap": {[]Take{take("a", 0, "9999"), take("b", 6, "555"), take("c", 6, "777")}, "c:6-9", "c:6-9"},
	} {
		shots, sound := Plan(c.takes, time.Minute, MaxScene)
		if written(shots) != c.shots || written(sound) != c.sound {
			t.Errorf("%s: got %q under %q, want %q under %q", name, written(sound), written(shots), c.sound, c.shots)
		}
	}
}

func TestALongMomentKeepsItsBusiestSeconds(t *testing.T) {
	takes := []Take{take("a", 0, strings.Repeat("9", 100)), take("b", 70, "11111"), take("c", 70, "11111")}
	if shots, _ := Plan(takes, time.Hour, 5*time.Second); written(shots) != "a:70-75" {
		t.Errorf("got %s", written(shots))
	}
}

func TestSteadinessWeighsPartsOfSeconds(t *testing.T) {
	r := media.Rating{Source: media.Picture, Quality: 30, Curve: []byte{100, 20, media.Unmeasured}}
	for stretch, want := range map[[2]float64]float64{{0, 1}: 100, {0.75, 1.75}: 40, {1, 3}: 25, {5, 6}: 30} {
		if got := Steadiness(r, media.Stretch{In: seconds(stretch[0]), Out: seconds(stretch[1])}); got != want {
			t.Errorf("%v: got %v, want %v", stretch, got, want)
		}
	}
}

func TestMend(t *testing.T) {
	takes := []Take{take("a", 0, "999111555"), take("b", 0, "111999111"), take("c", 0, "111555999"), take("d", 0, "333333")}
	scene := media.Scene{Span: time.Minute}
	scene.Shots, scene.Sound = Plan(takes, scene.Span, MaxScene)
	for gone, want := range map[string]string{
		"":    "a:0-3 b:3-6 c:6-9 / a:0-9",
		"b":   "a:0-3 d:3-6 c:6-9 / a:0-9", // c is steadier than d, and is the next shot
		"a":   "d:0-3 b:3-6 c:6-9 / b:0-9",
		"abc": "d:0-6 / d:0-6",
	} {
		left := slices.DeleteFunc(slices.Clone(takes), func(t Take) bool { return strings.Contains(gone, string(t.ID)) })
		if shots, sound := Mend(scene, left, MaxScene); written(shots)+" / "+written(sound) != want {
			t.Errorf("without %q: got %s / %s, want %s", gone, written(shots), written(sound), want)
		}
	}
	takes[0].Away, takes[3].Away = true, true
	if shots, sound := Mend(scene, slices.Delete(takes, 1, 2), MaxScene); written(shots) != "a:0-3 c:3-6 c:6-9" || written(sound) != "a:0-9" {
		t.Errorf("with phones away: got %s / %s", written(shots), written(sound))
	}
}
