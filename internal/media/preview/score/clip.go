package score

import (
	"image"
	"math"
	"slices"

	"hyraxtube/internal/media"
)

const (
	// panSpan is the seconds either side of a frame over which movement is a
	// pan rather than a shake.
	panSpan = 0.35
	// walkingShake is the unsteady speed, in frame widths a second, that scores half.
	walkingShake = 0.085
	// minRegions is how many regions must show movement for it to be the camera's.
	minRegions = 3
	// lookEvery is how many frames share one look at sharpness and exposure.
	lookEvery = 6
)

// Stretch gathers the evidence from consecutive frames of a clip, holding one
// at a time. The zero Stretch has none.
type Stretch struct {
	previous pyramid
	frames   []frame
}

type frame struct {
	moved   shifts  // since the frame before; nothing for the first
	picture float64 // its quality as a photo
}

// Add looks at the next frame. All must be of one size.
func (s *Stretch) Add(im *image.Gray) {
	var f frame
	if n := len(s.frames); n%lookEvery == 0 {
		var photo Photo
		for _, window := range Windows(im.Rect, WindowsPerPhoto) {
			photo.Add(im.SubImage(window).(*image.Gray))
		}
		f.picture, _ = photo.Quality(im.Rect.Size())
	} else {
		f.picture = s.frames[n-1].picture
	}
	current := newPyramid(im)
	if s.previous != nil {
		f.moved = track(s.previous, current)
	}
	s.previous, s.frames = current, append(s.frames, f)
}

// Clip gathers the stretches of a clip. The zero Clip has none.
type Clip struct{ seconds []second }

// second holds sums over the frames of one second.
type second struct {
	frames, picture float64
	tracked, shake  float64
}

// Add takes in a stretch that begins start seconds into the clip, given the
// seconds from there to each of its frames.
func (c *Clip) Add(s *Stretch, start int, times []float64) {
	frames := s.frames[:min(len(s.frames), len(times))]
	for i, f := range frames {
		if t := times[i]; !(t > -1 && t < MaxSeconds-float64(start)) {
			continue
		}
		n := start + int(times[i])
		c.seconds = append(c.seconds, make([]second, max(n+1-len(c.seconds), 0))...)
		at := &c.seconds[n]
		at.frames++
		at.picture += f.picture
		if speed, ok := shake(frames, times, i); ok {
			at.tracked++
			at.shake += speed
		}
	}
}

// MaxSeconds is as far into a clip as a rating reaches.
const MaxSeconds = 24 * 60 * 60

// Rating rates the clip, with a curve of at least the given length. Without
// any frame it is the zero Rating.
func (c *Clip) Rating(seconds int) media.Rating {
	curve := slices.Repeat([]byte{media.Unmeasured}, max(min(seconds, MaxSeconds), len(c.seconds)))
	var sum, frames float64
	for i, s := range c.seconds {
		if s.frames > 0 {
			curve[i] = byte(math.Round(s.quality()))
			sum += s.quality() * s.frames
			frames += s.frames
		}
	}
	if frames == 0 {
		return media.Rating{}
	}
	return media.Rating{Source: media.Picture, Quality: sum / frames, Curve: curve}
}

// quality is steadiness, which is all that an accelerometer would report, less
// a share for a poor picture. Where no movement can be seen, it is the picture's.
func (s second) quality() float64 {
	picture := s.picture / s.frames
	if s.tracked == 0 {
		return picture
	}
	return 100 * falling(s.shake/s.tracked/walkingShake, 1.2) * (1 - math.Pow(1-picture/100, 3.5))
}

// shake returns how fast the camera moved into frame i, apart from any pan.
//
// Whatever moves smoothly, a pan or a player, keeps each region near its own
// recent speed. A jolt takes all of them off it the same way, so the median
// departure is the camera's.
func shake(frames []frame, times []float64, i int) (speed float64, ok bool) {
	if i == 0 || times[i] <= times[i-1] {
		return 0, false
	}
	from, to := i, i+1
	for from > 1 && times[i]-times[from-1] <= panSpan {
		from--
	}
	for to < len(frames) && times[to]-times[i] <= panSpan {
		to++
	}
	for axis := range 2 {
		var departures []float64
		for r := range regions {
			var distance, duration, steps float64
			for j := from; j < to; j++ {
				if moved := frames[j].moved[axis][r]; !math.IsNaN(moved) && times[j] > times[j-1] {
					distance, duration, steps = distance+moved, duration+times[j]-times[j-1], steps+1
				}
			}
			if moved := frames[i].moved[axis][r]; !math.IsNaN(moved) && steps > 1 {
				departures = append(departures, moved/(times[i]-times[i-1])-distance/duration)
			}
		}
		if n := len(departures); n >= minRegions {
			slices.Sort(departures)
			speed, ok = math.Hypot(speed, (departures[(n-1)/2]+departures[n/2])/2), true
		}
	}
	return speed, ok
}
