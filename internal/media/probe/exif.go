package probe

import (
	"bytes"
	"cmp"
	"math"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

const (
	exifMagic = "Exif\x00\x00"
	// charsetSize is the length of the name of a character set that starts a comment.
	charsetSize = 8
)

// The EXIF tags that are read, by directory.
const (
	tagDescription = 0x010e
	tagMake        = 0x010f
	tagModel       = 0x0110
	tagOrientation = 0x0112
	tagModified    = 0x0132
	tagExifDir     = 0x8769
	tagGPSDir      = 0x8825

	tagOriginal        = 0x9003
	tagDigitized       = 0x9004
	tagModifiedOffset  = 0x9010
	tagOriginalOffset  = 0x9011
	tagDigitizedOffset = 0x9012
	tagMakerNote       = 0x927c
	tagComment         = 0x9286
	tagModifiedSubsec  = 0x9290
	tagOriginalSubsec  = 0x9291
	tagDigitizedSubsec = 0x9292

	tagLatRef  = 0x01
	tagLat     = 0x02
	tagLonRef  = 0x03
	tagLon     = 0x04
	tagFixTime = 0x07
	tagFixDate = 0x1d

	tagThumbOffset = 0x0201
	tagThumbSize   = 0x0202

	tagAppleLiveID = 0x11
)

// readEXIF takes what it can from an EXIF block: damage there loses some
// tags, not the picture. It returns the layout, whose thumbnail is placed
// within the block.
func (e *evidence) readEXIF(block []byte) (layout media.Layout) {
	tiff := bytes.TrimPrefix(block, []byte(exifMagic))
	root := firstDirectory(tiff)
	exif, gps := root.sub(tagExifDir), root.sub(tagGPSDir)

	e.setDevice(root.text(tagMake), root.text(tagModel))
	// Some writers put the original time in the first directory.
	taken := cmp.Or(exif.text(tagOriginal), root.text(tagOriginal))
	e.clocks.addTag(original, exifStamp(taken, exif.text(tagOriginalSubsec), exif.text(tagOriginalOffset)))
	e.clocks.addTag(created, exifStamp(exif.text(tagDigitized), exif.text(tagDigitizedSubsec), exif.text(tagDigitizedOffset)))
	e.clocks.modified = cmp.Or(e.clocks.modified,
		exifStamp(root.text(tagModified), exif.text(tagModifiedSubsec), exif.text(tagModifiedOffset)))
	e.clocks.fix = cmp.Or(e.clocks.fix, fixTime(gps.text(tagFixDate), gps.numbers(tagFixTime)))
	e.Place = cmp.Or(e.Place, point(
		toward(gps.text(tagLatRef), sexagesimal(gps.numbers(tagLat)...)),
		toward(gps.text(tagLonRef), sexagesimal(gps.numbers(tagLon)...))))
	e.LiveID = cmp.Or(e.LiveID, appleDirectory(exif.value(tagMakerNote)).text(tagAppleLiveID))
	e.comment(root.text(tagDescription))
	if comment := exif.value(tagComment); len(comment) > charsetSize {
		e.comment(string(comment[charsetSize:]))
	}

	if o := root.int(tagOrientation); o >= 1 && o <= 8 {
		layout.Orientation = int(o)
	}
	thumb := root.next()
	off, size := thumb.int(tagThumbOffset), thumb.int(tagThumbSize)
	if off > 0 && size > 0 && off+size <= int64(len(tiff)) && bytes.HasPrefix(tiff[off:], []byte(jpegMagic)) {
		layout.Thumbnail = media.Extent{Offset: int64(len(block)-len(tiff)) + off, Size: size}
	}
	return layout
}

// readPhotoEXIF is readEXIF for a picture that the block's orientation turns.
func (e *evidence) readPhotoEXIF(block span) {
	layout := e.readEXIF(block.bytes())
	if layout.Thumbnail.Size > 0 {
		layout.Thumbnail.Offset += block.off
	}
	e.Layout = cmp.Or(e.Layout, layout)
}

func exifStamp(text, subsec, offset string) stamp {
	s := parseStamp(text)
	if !s.known() {
		return s
	}
	if d, err := time.ParseDuration("0." + subsec + "s"); err == nil && d < time.Second && s.wall.Nanosecond() == 0 {
		s.wall = s.wall.Add(d)
	}
	s.zone = cmp.Or(parseOffset(offset), s.zone)
	return s
}

// fixTime returns the time of a GPS fix, in year 0 if the date is missing or
// malformed. Midnight sharp is what an empty tag holds.
func fixTime(date string, clock []float64) time.Time {
	hours := sexagesimal(clock...)
	if math.IsNaN(hours) || hours <= 0 || hours >= 24 {
		return time.Time{}
	}
	day, err := time.Parse("2006:01:02", strings.ReplaceAll(date, "-", ":"))
	if err != nil || digital(day).IsZero() {
		day = time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return day.Add(time.Duration(hours * float64(time.Hour)).Round(time.Millisecond))
}
