package probe

import "hyraxtube/internal/media"

func (e *evidence) readWebP(s span) error {
	size := s.little(4, 4)
	if 8+size > s.size {
		return errCutOff
	}
	e.Kind, e.Format = media.Photo, media.WebP
	var (
		xmp           span
		width, height int64
		hasPicture    bool
	)
	for rest := s.slice(12, size-4); rest.size >= 8 && s.step(); {
		n := rest.little(4, 4)
		body := rest.slice(8, n)
		if rest.uint(0, 4) == 0 { // space for a chunk that is still to come
			return errCutOff
		}
		if body.size < n {
			break
		}
		switch rest.text(0, 4) {
		case "VP8X": // comes first, if at all, and gives the canvas
			e.Width, e.Height = int(body.little(4, 3)+1), int(body.little(7, 3)+1)
		case "VP8 ":
			hasPicture = body.text(3, 3) == "\x9d\x01\x2a"
			width, height = body.little(6, 2)&0x3fff, body.little(8, 2)&0x3fff
		case "VP8L":
			hasPicture = body.text(0, 1) == "\x2f"
			bits := body.little(1, 4)
			width, height = bits&0x3fff+1, bits>>14&0x3fff+1
		case "ANMF":
			hasPicture = true
		case "EXIF":
			e.readPhotoEXIF(body)
		case "XMP ":
			xmp = body
		}
		rest = rest.from(8 + n + n%2)
	}
	if !hasPicture {
		return damaged("it holds no picture")
	}
	// A flat picture can be coded as zeros, so here they prove nothing.
	e.OpenEnded = s.slice(0, 8+size).endsBlank()
	if e.Width == 0 {
		e.Width, e.Height = int(width), int(height)
	}
	e.readXMP(xmp.bytes())
	return nil
}
