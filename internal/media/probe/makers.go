package probe

import (
	"cmp"
	"strings"
)

// readMakerData reads the boxes that one maker or another adds to a movie's
// user data.
func (e *evidence) readMakerData(udta span) {
	for b := range udta.boxes() {
		switch b.kind {
		case "smta": // Samsung
			e.clocks.android = true
			model := strings.TrimLeft(b.from(4).find("mdln").text(0, maxValue), "\x00")
			if model = cmp.Or(model, udta.find("auth").text(6, maxValue)); model != "" {
				e.setDevice("samsung", model)
			}
			return
		case "GPMF":
			e.readGoProSettings(b.span)
		case "NCDT":
			e.readNikonTags(b.find("NCTG"))
		case "CNTH": // Canon: a thumbnail, whose EXIF describes the clip
			if jpeg := b.find("CNDA"); jpeg.text(0, 4) == jpegMagic+"\xe1" {
				e.readEXIF(jpeg.slice(6, jpeg.uint(4, 2)-2).bytes())
			}
		case "TAGS", "\xa9inf": // Fujifilm, Olympus and Pentax
			if maker, model, ok := strings.Cut(clean(userText(b.span)), " DIGITAL CAMERA"); ok {
				e.setDevice(maker, model)
			}
		}
	}
}

// readNikonTags reads a list of entries, each an id, a TIFF type, a count and
// the value.
func (e *evidence) readNikonTags(s span) {
	const idMake, idModel, idOriginal = 0x01, 0x02, 0x12
	typeSizes := map[int64]int64{1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 7: 1, 8: 2, 9: 4, 10: 8}
	for s.size >= 8 && s.step() {
		size := typeSizes[s.uint(4, 2)] * s.uint(6, 2)
		switch value := s.slice(8, min(size, maxValue)); s.uint(0, 4) {
		case idMake:
			e.setDevice(string(value.bytes()), "")
		case idModel:
			e.setDevice("", string(value.bytes()))
		case idOriginal:
			e.clocks.addTag(original, parseStamp(string(value.bytes())))
			return
		}
		s = s.from(8 + size)
	}
}
