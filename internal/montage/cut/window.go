package cut

// window returns the seconds of a moment that a scene shows. Of the stretches
// of up to limit that shots can fill, it is the one that was filmed most.
func window(reels []*reel, span, limit int) (from, to int) {
	filmedUntil := 0
	for _, r := range reels {
		filmedUntil = max(filmedUntil, r.last)
	}
	span = max(min(span, filmedUntil), 0)
	filmed := make([]int, span+1) // the seconds of film before each second
	reach := make([]int, span+1)  // the furthest that a shot from each second can go
	for second := range span {
		filmed[second+1] = filmed[second]
		for _, r := range reels {
			if r.covers(second, second+1) {
				filmed[second+1]++
				reach[second] = max(reach[second], r.last)
			}
		}
	}
	for start := range span {
		if end := furthest(reach, start, min(start+limit, span)); filmed[end]-filmed[start] > filmed[to]-filmed[from] {
			from, to = start, end
		}
	}
	return from, to
}

// furthest returns the last second, up to limit, at which an unbroken run of shots from start can end.
func furthest(reach []int, start, limit int) int {
	ends := make([]bool, limit-start+1)
	ends[0] = true
	last := start
	for at := start; at <= last; at++ {
		for end := max(at+minShot, last+1); ends[at-start] && end <= min(reach[at], limit); end++ {
			ends[end-start], last = true, end
		}
	}
	return last
}
