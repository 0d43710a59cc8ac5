package bench

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/montage/sound/soundtest"
)

// Each angle has a phone of its own. All publish at once, and the time runs
// until the hub gives one moment with every angle aligned.
func BenchmarkMoment(b *testing.B) {
	scene := soundtest.HeldOut[2].Play(soundtest.HeldOutSeed, 40)
	for _, n := range []int{20, 200, 1000} {
		b.Run(fmt.Sprint(n, "-angles"), func(b *testing.B) {
			hub := programs.StartHub(b, b.TempDir(), "--summarize-every", "100ms")
			event, truth := hub.CreateEvent(nil), map[string]float64{}
			phones, files := make([]*hubtest.Phone, n), make([]*hubtest.File, n)
			for i := range n {
				take := soundtest.Record(scene, uint64(i), 15*float64(i)/float64(n), 20+float64(i%6))
				files[i] = hubtest.HeardClip(fmt.Sprint(i, ".mp4"), kickOff.Add(take.Clock), take.Length(), take.Signature())
				phones[i], truth[files[i].Name] = hubtest.NewPhone(b).Connect(event), take.Start.Seconds()
			}
			var moment hubtest.Moment
			figures := map[string]float64{}
			figures["s-aligned"] = seconds(func() {
				for i, phone := range phones {
					phone.Publish(files[i])
				}
				polls := time.Tick(100 * time.Millisecond)
				hubtest.Eventually(b, "every angle is aligned", func() bool {
					<-polls
					moments := hub.Moments(event)
					if len(moments) != 1 || moments[0].Clips != n {
						return false
					}
					moment = hub.Moment(moments[0])
					return !slices.ContainsFunc(moment.Angles, func(a hubtest.Angle) bool { return !a.Aligned })
				})
			})
			early, late := math.Inf(+1), math.Inf(-1)
			for _, a := range moment.Angles {
				early, late = min(early, a.Offset-truth[a.Item.Name]), max(late, a.Offset-truth[a.Item.Name])
			}
			figures["ms-worst-pair"] = 1000 * (late - early)
			figures["ms-angles"] = 1000 * seconds(func() { hub.Angles(moment.Angles[0].Item) })
			report(b, figures)
		})
	}
}
