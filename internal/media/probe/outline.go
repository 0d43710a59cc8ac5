package probe

import "slices"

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

// brand returns the kind of file that s claims to be, or "".
func brand(s span) string {
	if s.text(4, 4) != "ftyp" {
		return ""
	}
	return s.text(8, 4)
}

// cutOff reports whether a top-level box shows the file to be incomplete.
func (b box) cutOff() bool { return b.cut && slices.Contains(topLevel, b.kind) }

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
		if b.cutOff() {
			return o, errCutOff
		}
		if !ok {
			break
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
