package probe

import (
	"slices"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

func (e *evidence) readMovie(s span) error {
	o, err := outlineMovie(s)
	if err != nil {
		return err
	}
	mvhd := o.moov.find("mvhd")
	tracks := readTracks(o.moov)
	if slices.ContainsFunc(tracks, func(t track) bool { return t.lastChunk() > s.size }) || movieUnfilled(s, tracks) {
		return errCutOff
	}

	if video, ok := mainVideo(tracks); ok {
		e.Kind, e.Format = media.Video, movieFormat(s)
		e.Codec, e.HDR = video.codec(), video.hdr()
		e.Exotic = video.beyondHigh()
		e.Width, e.Height = video.size()
		if turnsQuarter(mvhd.from(24 + 3*mvhd.wordSize())) {
			e.Width, e.Height = e.Height, e.Width
		}
	} else if slices.ContainsFunc(tracks, func(t track) bool { return t.handler == "soun" }) {
		e.Kind, e.Format = media.Audio, media.M4A
	} else {
		return errNoTracks
	}

	if first := slices.IndexFunc(tracks, func(t track) bool { return t.handler == "soun" }); first >= 0 {
		e.Exotic = e.Exotic || tracks[first].entry.kind != "mp4a"
	}

	if o.fragments.size > 0 {
		if err := e.readFragments(o, tracks); err != nil {
			return err
		}
	} else {
		e.Duration = movieDuration(mvhd, tracks)
		e.OpenEnded = o.moov.find("mvex").size > 0 // fragments are to follow
	}
	e.clocks.header = headerTime(mvhd.uint(4, mvhd.wordSize()))
	e.readMovieTags(o, tracks)
	if t, ok := telemetry(tracks); ok {
		e.readGoProTrack(s, t)
	}
	return nil
}

func movieFormat(s span) media.Format {
	switch brand := brand(s); {
	case brand == "qt  " || brand == "":
		return media.MOV
	case strings.HasPrefix(brand, "3g"):
		return media.ThreeGP
	}
	return media.MP4
}

// movieDuration prefers the movie's header, which allows for edit lists.
func movieDuration(mvhd span, tracks []track) time.Duration {
	d := ticks(headerLength(mvhd))
	if d > 0 && d <= maxDuration {
		return d
	}
	d = 0
	for _, t := range tracks {
		d = max(d, ticks(t.length, t.rate))
	}
	return d
}

// headerLength returns the length and the ticks per second in an mvhd or mdhd
// box. All ones stands for an unknown length.
func headerLength(header span) (length, rate int64) {
	w := header.wordSize()
	length, rate = header.uint(8+2*w, w), header.uint(4+2*w, 4)
	if length == 1<<(8*w)-1 {
		length = 0
	}
	return length, rate
}

// headerTime converts seconds since 1904. A count that would fall before 1970
// comes from a writer that counts from 1970.
func headerTime(seconds int64) time.Time {
	const unixEpoch = 2_082_844_800
	if seconds >= unixEpoch {
		seconds -= unixEpoch
	}
	return digital(time.Unix(seconds, 0))
}

// turnsQuarter reports whether a display matrix swaps the axes, with or
// without a flip.
func turnsQuarter(matrix span) bool {
	a, b := int64(int32(matrix.uint(0, 4))), int64(int32(matrix.uint(4, 4)))
	return b*b > a*a
}
