package probe

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

type (
	dir  = mediatest.EXIF
	rats = mediatest.Rationals
)

func TestEXIF(t *testing.T) {
	const wall = "2026:06:01 20:00:00"
	local := kickOff.Add(7 * time.Hour)
	gps := func(ref string, lat, lon rats) dir {
		return dir{tagGPSDir: dir{tagLatRef: ref, tagLat: lat, tagLonRef: "E", tagLon: lon}}
	}
	fix := func(date string) dir {
		return dir{tagExifDir: dir{tagOriginal: wall}, tagGPSDir: dir{tagFixDate: date, tagFixTime: rats{17, 1, 59, 1, 2700, 100}}}
	}
	appleNote := pack("Apple iOS\x00\x00\x01MM", uint16(1), uint16(tagAppleLiveID), uint16(2), 5, 32, 0, "E905\x00")
	for name, c := range map[string]struct {
		tags dir
		want media.Facts
	}{
		"two offsets": {
			dir{tagExifDir: dir{tagOriginal: wall, tagOriginalOffset: "+02:00", tagModifiedOffset: "+09:00", tagOriginalSubsec: "05"}},
			media.Facts{Start: kickOff.Add(50 * time.Millisecond), TimeSource: media.TimeTag},
		},
		"only an edit's offset": {dir{tagExifDir: dir{tagOriginal: wall, tagModifiedOffset: "+09:00"}}, media.Facts{Start: local}},
		"a blank original":      {dir{tagExifDir: dir{tagOriginal: "0000:00:00 00:00:00", tagDigitized: wall}}, media.Facts{Start: local}},
		"a camera's change":     {dir{tagModified: wall, tagModel: "X1"}, media.Facts{Start: local, Device: "X1"}},
		"an editor's change":    {dir{tagModified: wall}, media.Facts{}},
		"GPS time":              {fix("2026:06:01"), media.Facts{Start: kickOff, TimeSource: media.TimeTagGPS}},
		"a malformed GPS date":  {fix("2026:06:152"), media.Facts{Start: kickOff}},
		"a zeroed position":     {gps("N", rats{0, 1, 0, 1, 0, 1}, rats{0, 1, 0, 1, 0, 1}), media.Facts{}},
		"0/0":                   {gps("N", rats{0, 0, 0, 0, 0, 0}, rats{0, 0, 0, 0, 0, 0}), media.Facts{}},
		"empty position tags":   {gps("", rats{}, rats{}), media.Facts{}},
		"off the globe":         {gps("N", rats{91, 1}, rats{1, 1}), media.Facts{}},
		"just south":            {gps("S", rats{0, 1, 30, 1, 0, 0}, rats{36, 1, 0, 1, 36, 1}), media.Facts{Place: point(-0.5, 36.01)}},
		"a quarter turn":        {dir{tagOrientation: uint16(6)}, media.Facts{Width: 64, Height: 96}},
		"orientation 0":         {dir{tagOrientation: uint16(0)}, media.Facts{Width: 96, Height: 64}},
		"orientation 9":         {dir{tagOrientation: uint16(9)}, media.Facts{Width: 96, Height: 64}},
		"a maker named twice":   {dir{tagMake: "NIKON CORPORATION", tagModel: "NIKON D5000"}, media.Facts{Device: "NIKON D5000"}},
		"a maker alone":         {dir{tagMake: "Apple  "}, media.Facts{Device: "Apple"}},
		"control characters":    {dir{tagMake: "A\x1b[2J\xff", tagModel: "B\r\nC"}, media.Facts{Device: "A [2J B C"}},
		"a Live Photo":          {dir{tagExifDir: dir{tagMakerNote: appleNote}}, media.Facts{LiveID: "E905"}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, newJPEG(t, c.tags.Bytes()), c.want) })
	}
}

func TestDamagedEXIFLosesOnlyItsTag(t *testing.T) {
	entry := func(id, kind uint16, count int, value any) []byte { return pack(id, kind, count, value) }
	block := pack("MM\x00\x2a", 8, uint16(4),
		entry(tagOrientation, 4, 0x40000001, 0), // overflows goexif's size check
		entry(tagMake, 2, 50, 1<<20),
		entry(tagExifDir, 4, 1, 8), // itself, as is the next directory
		entry(tagModel, 2, 3, "X1\x00\x00"), 8)
	expect(t, newJPEG(t, block), media.Facts{Width: 96, Height: 64, Device: "X1"})
}

func TestThumbnail(t *testing.T) {
	const thumb = jpegMagic + "thumbnail"
	for size, want := range map[int]string{len(thumb): thumb, 1 << 20: ""} {
		data := newJPEG(t, pack("MM\x00\x2a", 8, uint16(0), 14, uint16(2),
			uint16(tagThumbOffset), uint16(4), 1, 44, uint16(tagThumbSize), uint16(4), 1, size, 0, thumb))
		at := mustRead(t, data).Layout.Thumbnail
		if got := string(data[at.Offset:][:at.Size]); got != want {
			t.Errorf("thumbnail = %q, want %q", got, want)
		}
	}
}

func TestSamsungTrailer(t *testing.T) {
	field := "\x00\x00\x01\x0a\x0e\x00\x00\x00Image_UTC_Data1780336800058"
	directory, _ := binary.Append([]byte("SEFH"), binary.LittleEndian, []int32{106, 1, 0x0a01 << 16, int32(len(field)), int32(len(field)), 24})
	photo := newJPEG(t, dir{tagExifDir: dir{tagOriginal: "2026:06:01 20:00:00"}}.Bytes())
	expect(t, pack(photo, field, directory, "SEFT"), media.Facts{Start: kickOff, TimeSource: media.TimeTag})
}

func TestXMPAttributes(t *testing.T) {
	packet := `<d xmlns:e="http://ns.adobe.com/exif/1.0/" e:DateTimeOriginal="2026-06-01T20:00:00+02:00"
		e:GPSLatitude="40,27.186N" e:GPSLongitude="3,41,17.88W" MicroVideoOffset="99999999"/>`
	expect(t, pack(withSegment(newJPEG(t, nil), xmpMagic, packet), newMovie(time.Time{}, nil)),
		media.Facts{Kind: media.Photo, Start: kickOff, Place: stadium, Width: 96, Height: 64})
}

func TestTagsInEveryPhotoFormat(t *testing.T) {
	exif := []string{
		"-EXIF:DateTimeOriginal=2026:06:01 20:00:00", "-EXIF:OffsetTimeOriginal=+02:00", "-EXIF:Model=X1", "-EXIF:Orientation#=8",
		"-EXIF:GPSLatitude=40.4531", "-EXIF:GPSLatitudeRef=N", "-EXIF:GPSLongitude=3.6883", "-EXIF:GPSLongitudeRef=W",
	}
	xmp := []string{"-XMP:DateCreated=2026:06:01 20:00:00+02:00", "-XMP-tiff:Model=X1", "-XMP:GPSLatitude=40.4531", "-XMP:GPSLongitude=-3.6883"}
	for _, format := range []media.Format{media.JPEG, media.PNG, media.WebP} {
		t.Run(string(format), func(t *testing.T) {
			name, args := "a."+string(format), picture+"-frames 1"
			expect(t, ffmpeg(t, name, args), media.Facts{Kind: media.Photo, Format: format, Width: 96, Height: 64})
			expect(t, ffmpeg(t, name, args, exif...), media.Facts{Start: kickOff, Place: stadium, Device: "X1", Width: 64, Height: 96})
			expect(t, ffmpeg(t, name, args, xmp...), media.Facts{Start: kickOff, Place: stadium, Device: "X1", Width: 96, Height: 64})
		})
	}
	expect(t, ffmpeg(t, "a.webp", picture+"-frames 1 -lossless 1"), media.Facts{Width: 96, Height: 64})
	expect(t, ffmpeg(t, "a.webp", picture+"-frames 3"), media.Facts{Width: 96, Height: 64})
}

// noisyPNG returns a PNG of many data chunks, with more chunks after them.
func noisyPNG(t testing.TB, side int, chunks ...[]byte) []byte {
	t.Helper()
	img := image.NewGray(image.Rect(0, 0, side, side))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	var buf bytes.Buffer
	if err := png.Encode(&buf, img); err != nil {
		t.Fatal(err)
	}
	end := buf.Len() - 12
	return pack(buf.Bytes()[:end], slices.Concat(chunks...), buf.Bytes()[end:])
}

func newChunk(kind string, parts ...any) []byte {
	body := pack(parts...)
	return pack(len(body), kind, body, 0)
}

func TestPNGChunksAfterTheData(t *testing.T) {
	block := mediatest.Photo{Start: kickOff}.EXIF().Bytes()
	profile := fmt.Sprintf("%s\x00\nexif\n%8d\n%s\n", pngEXIF, len(block), hex.EncodeToString(block))
	for name, c := range map[string]struct {
		chunk []byte
		want  time.Time
	}{
		"eXIf":          {newChunk("eXIf", block), kickOff},
		"a raw profile": {newChunk("tEXt", profile), kickOff},
		"RFC 1123":      {newChunk("tEXt", "Creation Time\x00Mon, 1 Jun 2026 20:00:00 +0200"), kickOff},
		"compressed":    {newChunk("iTXt", "Creation Time\x00\x01\x00en\x00\x00", deflate("2026-06-01T18:00:00Z")), kickOff},
		"zTXt":          {newChunk("zTXt", "Creation Time\x00\x00", deflate("2026-06-01T18:00:00Z")), kickOff},
		"a file's date": {newChunk("tEXt", "date:create\x002026-06-01T18:00:00Z"), time.Time{}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, noisyPNG(t, 500, c.chunk), media.Facts{Start: c.want}) })
	}
}

func deflate(text string) []byte {
	var buf bytes.Buffer
	w := zlib.NewWriter(&buf)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return buf.Bytes()
}

func TestJPEGWithoutItsEnd(t *testing.T) {
	for name, data := range map[string][]byte{
		"Go's":      mediatest.Photo{Width: 97, Height: 65}.Bytes(t),
		"4:2:2":     ffmpeg(t, "a.jpg", picture+"-frames 1 -pix_fmt yuvj422p"),
		"4:4:4":     ffmpeg(t, "a.jpg", picture+"-frames 1 -pix_fmt yuvj444p -q 1"),
		"restarted": ffmpeg(t, "a.jpg", picture+"-frames 1 -slices 4 -threads 4"),
	} {
		t.Run(name, func(t *testing.T) {
			// A thumbnail's end marker must not pass for the picture's.
			data = withSegment(data[:len(data)-len(jpegEnd)], jpegEnd)
			mustRead(t, data)
			mustRead(t, pack(data, "a maker's trailer"))
			refused(t, data[:len(data)-2], "cut off")
		})
	}
}

// newHEIC returns a picture of 96 by 64, turned a quarter, with EXIF.
func newHEIC(codec string, exif []byte) []byte {
	const start = 24 // of the mdat box's payload
	item := func(id uint16, kind string) []byte { return newBox("infe", 2<<24, id, uint16(0), kind, "\x00") }
	return pack(newBox("ftyp", "mif1", 0), newBox("mdat", "tile", 0, exif), newBox("meta", 0,
		newBox("hdlr", 0, 0, "pict", 0, 0, 0, "\x00"),
		newBox("pitm", 0, uint16(1)),
		newBox("iinf", 0, uint16(2), item(1, codec), item(2, "Exif")),
		newBox("iloc", 0, "\x44\x00", uint16(2), []uint16{1, 0, 1}, start, 4, []uint16{2, 0, 1}, start+4, 4+len(exif)),
		newBox("iprp",
			newBox("ipco", newBox("hvcC", make([]byte, 23)), newBox("ispe", 0, 96, 64), newBox("irot", "\x03")),
			newBox("ipma", 0, 1, uint16(1), "\x03\x81\x02\x83"))))
}

func TestHEICIsTurnedOnce(t *testing.T) {
	exif := mediatest.Photo{Start: kickOff, Place: stadium, Orientation: 6}.EXIF().Bytes()
	expect(t, newHEIC("hvc1", exif), media.Facts{Format: media.HEIC, Start: kickOff, Place: stadium, Width: 64, Height: 96})
}

func TestScreenshotTags(t *testing.T) {
	for tag, want := range map[string]bool{
		"-EXIF:UserComment=Screenshot": true, "-XMP-exif:UserComment=Screenshot": true, "-EXIF:ImageDescription=Screenshot": true,
		"-EXIF:UserComment=Better than a screenshot": false,
	} {
		if got := mustRead(t, ffmpeg(t, "a.png", picture+"-frames 1", tag)).Screenshot; got != want {
			t.Errorf("%s: Screenshot = %v", tag, got)
		}
	}
}
