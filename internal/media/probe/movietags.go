package probe

import (
	"bytes"
	"cmp"
	"strings"
)

const (
	maxValue = 1 << 10 // bytes of a tag's text
	xmpUUID  = "\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac"
)

func (e *evidence) readMovieTags(o outline, tracks []track) {
	for _, t := range tracks {
		switch {
		case t.writer == "VideoHandle" || t.writer == "SoundHandle":
			e.clocks.android = true // older versions write no keys
		case strings.Contains(t.writer, "GoPro"):
			e.setDevice("GoPro", "")
		case strings.Contains(t.writer, "produced by Google"):
			e.clocks.meaning = utcStart
		}
	}
	// Keys are the most exact, and XMP the likeliest to come from an editor.
	udta := o.moov.find("udta")
	e.readMeta(o.moov.find("meta"))
	e.readMeta(udta.find("meta"))
	for b := range udta.boxes() {
		e.readUserData(b)
	}
	e.readMakerData(udta)
	e.readXMP(udta.find("XMP_").bytes())
	for _, b := range o.extras {
		if b.kind == "meta" {
			e.readMeta(b.span)
		} else if b.text(0, 16) == xmpUUID {
			e.readXMP(b.from(16).bytes())
		}
	}
}

// readMeta reads a list of values, each named by its box's type or, where the
// type is a number, by that entry in a list of keys.
func (e *evidence) readMeta(meta span) {
	const maxKeys = 1 << 10
	if meta.uint(0, 4) == 0 {
		meta = meta.from(4) // a version, which QuickTime leaves out
	}
	var keys []string
	for key := range meta.find("keys").from(8).boxes() {
		if keys = append(keys, key.text(0, 128)); len(keys) == maxKeys {
			break
		}
	}
	for item := range meta.find("ilst").boxes() {
		key := item.kind
		if len(key) == 4 && key[:2] == "\x00\x00" {
			if n := int(key[2])<<8 | int(key[3]); n >= 1 && n <= len(keys) {
				key = keys[n-1]
			}
		}
		e.tag(key, item.find("data").text(8, maxValue))
	}
}

func (e *evidence) readUserData(b box) {
	switch {
	case b.kind == "date":
		e.tag(b.kind, b.text(0, maxValue))
	case b.kind == "manu" || b.kind == "modl":
		e.tag(b.kind, b.text(6, maxValue))
	case b.kind == "loci":
		// A version and a language, a name, a role, then 16.16 fixed point.
		at := int64(6 + bytes.IndexByte(b.slice(6, maxValue).bytes(), 0) + 2)
		lon, lat := int32(b.uint(at, 4)), int32(b.uint(at+4, 4))
		e.Place = cmp.Or(e.Place, point(float64(lat)/0x10000, float64(lon)/0x10000))
	case strings.HasPrefix(b.kind, "\xa9"):
		e.tag(b.kind, userText(b.span))
	}
}

// userText returns the text of a box whose type starts with ©.
func userText(s span) string {
	if s.text(4, 4) == "data" {
		return s.find("data").text(8, maxValue)
	}
	if n := s.uint(0, 2); n <= s.size-4 {
		return s.text(4, min(n, maxValue)) // after a length and a language
	}
	return s.text(0, maxValue)
}
