package probe

import (
	"cmp"
	"compress/zlib"
	"encoding/hex"
	"io"
	"net/mail"
	"slices"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

// The keywords of the text chunks that are read. ImageMagick's date:create
// and the tIME chunk are not among them: they date the file, not the capture.
const (
	pngXMP     = "XML:com.adobe.xmp"
	pngEXIF    = "Raw profile type exif"
	pngAPP1    = "Raw profile type APP1"
	pngCreated = "Creation Time"
	pngMake    = "Make"
	pngModel   = "Model"
)

var pngKeywords = []string{pngXMP, pngEXIF, pngAPP1, pngCreated, pngMake, pngModel}

func (e *evidence) readPNG(s span) error {
	e.Kind, e.Format = media.Photo, media.PNG
	texts := map[string]string{}
	dataChunks := 0
	for rest := s.from(int64(len(pngMagic))); s.step(); {
		kind, body, next, ok := rest.firstChunk()
		if !ok {
			break
		}
		switch kind {
		case "IHDR":
			e.Width, e.Height = int(body.uint(0, 4)), int(body.uint(4, 4))
		case "eXIf":
			e.readPhotoEXIF(body)
		case "tEXt", "zTXt", "iTXt":
			keyword, _, _ := strings.Cut(body.text(0, 80), "\x00")
			if _, seen := texts[keyword]; !seen && slices.Contains(pngKeywords, keyword) {
				texts[keyword] = pngText(kind, body.text(int64(len(keyword))+1, maxBlock))
			}
		case "IDAT":
			if dataChunks++; dataChunks == 2 {
				next = skipData(next)
			}
		case "IEND":
			if dataChunks == 0 {
				return damaged("it holds no picture")
			}
			e.readPNGTexts(texts)
			e.readSamsungTrailer(s)
			return nil
		}
		rest = next
	}
	return errCutOff
}

// firstChunk returns the PNG chunk at the start of s, if all of it is there.
func (s span) firstChunk() (kind string, body, rest span, ok bool) {
	n, kind := s.uint(0, 4), s.text(4, 4)
	letters := !strings.ContainsFunc(kind, func(r rune) bool { return r < 'A' || r > 'z' })
	return kind, s.slice(8, n), s.from(12 + n), letters && 12+n <= s.size
}

// skipData passes over a run of data chunks by finding the last of them from
// the end of the file. They are often only 8 KiB each, so stepping through them
// would read everything.
func skipData(s span) span {
	if s.text(4, 4) != "IDAT" {
		return s
	}
	for at := range s.backward("IDAT") {
		_, _, rest, _ := s.from(at - 4).firstChunk()
		if _, _, _, ok := rest.firstChunk(); ok {
			return rest
		}
	}
	return s
}

// pngText returns the text of a chunk, given what follows its keyword.
func pngText(kind, value string) string {
	if kind == "tEXt" || len(value) < 2 {
		return value
	}
	compressed, value := kind == "zTXt" || value[0] == 1, value[1:]
	if kind == "iTXt" {
		_, value, _ = strings.Cut(value[1:], "\x00") // the language
		_, value, _ = strings.Cut(value, "\x00")     // the translated keyword
	}
	if !compressed {
		return value
	}
	r, err := zlib.NewReader(strings.NewReader(value))
	if err != nil {
		return ""
	}
	text, _ := io.ReadAll(io.LimitReader(r, maxBlock)) // what precedes damage is still of use
	return string(text)
}

func (e *evidence) readPNGTexts(texts map[string]string) {
	// A raw profile is a name, a length and lines of hexadecimal.
	if fields := strings.Fields(cmp.Or(texts[pngEXIF], texts[pngAPP1])); len(fields) > 2 {
		if block, err := hex.DecodeString(strings.Join(fields[2:], "")); err == nil {
			e.Layout.Orientation = cmp.Or(e.Layout.Orientation, e.readEXIF(block).Orientation)
		}
	}
	e.readXMP([]byte(texts[pngXMP]))
	e.setDevice(texts[pngMake], texts[pngModel])
	e.clocks.addTag(created, parseStamp(texts[pngCreated]))
	if t, err := mail.ParseDate(texts[pngCreated]); err == nil { // the form that PNG recommends
		e.clocks.addTag(created, stamp{wall: digital(t), zone: time.UTC})
	}
}
