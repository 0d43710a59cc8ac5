package probe

import (
	"slices"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

// topLevel lists the boxes that a movie is made of. Anything else after a
// whole movie is some maker's trailer.
var topLevel = []string{"ftyp", "moov", "mdat", "free", "skip", "wide", "pnot", "uuid", "meta", "moof", "mfra", "sidx"}

// isMovie reports whether s starts like a file of the MP4 family. Old
// QuickTime files have no ftyp box.
func isMovie(s span) bool {
	kind := s.text(4, 4)
	// A text may have "free" or "wide" there, but does not start with a zero.
	return kind == "ftyp" || kind == "mdat" || slices.Contains(topLevel, kind) && s.uint(0, 1) == 0
}

// outline is where the parts of a movie lie.
type outline struct {
	moov      span
	extras    []box // metadata outside moov
	fragments span  // from the first moof to the end of the file
}

func outlineMovie(s span) (outline, error) {
	const maxExtras = 16
	var o outline
	hasData := false
	for rest := s; ; {
		b, next, ok := rest.firstBox()
		if !ok || !slices.Contains(topLevel, b.kind) && (b.cut || hasData && o.moov.size > 0) {
			break
		}
		if b.cut {
			return o, errCutOff
		}
		switch b.kind {
		case "moov":
			if o.moov.size == 0 {
				o.moov = b.span
			}
		case "mdat":
			hasData = true
		case "uuid", "meta":
			if len(o.extras) < maxExtras {
				o.extras = append(o.extras, b)
			}
		case "moof":
			if o.moov.size > 0 {
				o.fragments = rest
				return o, nil
			}
		}
		rest = next
	}
	if o.moov.size == 0 || !hasData {
		return o, errCutOff
	}
	return o, nil
}

func (e *evidence) readMovie(s span) error {
	o, err := outlineMovie(s)
	if err != nil {
		return err
	}
	mvhd := o.moov.find("mvhd")
	tracks := readTracks(o.moov)
	if mvhd.size == 0 || len(tracks) == 0 {
		return damaged("its index lists no tracks")
	}
	if slices.ContainsFunc(tracks, func(t track) bool { return t.lastChunk() > s.size }) {
		return errCutOff
	}

	if video, ok := mainVideo(tracks); ok {
		e.Kind, e.Format = media.Video, movieFormat(s)
		e.Codec, e.HDR = video.codec(), video.hdr()
		e.Width, e.Height = video.size()
		if turnsQuarter(mvhd.from(24 + 3*mvhd.wordSize())) {
			e.Width, e.Height = e.Height, e.Width
		}
	} else if slices.ContainsFunc(tracks, func(t track) bool { return t.handler == "soun" }) {
		e.Kind, e.Format = media.Audio, media.M4A
	} else {
		return unknown("a movie with neither picture nor sound")
	}

	if o.fragments.size > 0 {
		if e.Duration, err = fragmentedDuration(o, tracks); err != nil {
			return err
		}
	} else {
		e.Duration = movieDuration(mvhd, tracks)
	}
	e.clocks.header = headerTime(mvhd.uint(4, mvhd.wordSize()))
	e.readMovieTags(o, tracks)
	return nil
}

func movieFormat(s span) media.Format {
	switch brand := s.text(8, 4); {
	case brand == "qt  " || s.text(4, 4) != "ftyp":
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
