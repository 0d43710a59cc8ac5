package probe

import (
	"bytes"
	"math"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func TestMoviesFromFFmpeg(t *testing.T) {
	const (
		both   = picture + sound + "-t 3 -preset ultrafast "
		tagged = "-metadata creation_time=2026-06-01T18:00:00Z -metadata location=+40.4531-003.6883/ "
		pieces = both + "-g 2 -movflags frag_keyframe"
		vp8    = picture + sound + "-t 3 -c:v libvpx -deadline realtime "
		hlg    = "-color_primaries bt2020 -color_trc arib-std-b67 -colorspace bt2020nc"
		three  = 3 * time.Second
	)
	for name, c := range map[string]struct {
		args string
		want media.Facts
	}{
		"a.mp4":  {both + tagged, media.Facts{Kind: media.Video, Format: media.MP4, Codec: "h264", Start: kickOff, Place: stadium, Duration: three, Width: 96, Height: 64}},
		"a.mov":  {both + tagged + "-movflags faststart", media.Facts{Format: media.MOV, Start: kickOff, Place: stadium, Duration: three}},
		"a.webm": {vp8 + tagged, media.Facts{Kind: media.Video, Format: media.WebM, Codec: "vp8", Start: kickOff, Place: stadium, Duration: three, Width: 96, Height: 64}},
		"a.3gp":  {picture + "-t 3 -s 176x144", media.Facts{Format: media.ThreeGP, Codec: "h263", Duration: three}},
		"a.m4a":  {sound + "-t 3 -metadata date=2026-06-01T11:00:00-0700", media.Facts{Kind: media.Audio, Format: media.M4A, Start: kickOff, Duration: three}},

		"misnamed.jpg": {both + "-f mp4 -c:v mpeg4", media.Facts{Format: media.MP4, Codec: "mpeg4"}},
		"sound.mp4":    {sound + "-t 3 -metadata date=1999", media.Facts{Kind: media.Audio, Format: media.M4A}},
		"sound.webm":   {sound + "-t 3 -live 1", media.Facts{Kind: media.Audio, Format: media.WebM, Duration: three}},
		"cover.m4a":    {sound + "-f lavfi -i color=d=0.04 -t 3 -c:v mjpeg -disposition:v attached_pic", media.Facts{Kind: media.Audio}},
		"still.mov":    {sound + "-f lavfi -i color=d=0.04 -t 3 -c:v mjpeg", media.Facts{Kind: media.Audio}},

		"wide.mp4":  {both + "-vf setsar=2", media.Facts{Width: 192, Height: 64}},
		"wide.webm": {vp8 + "-vf setsar=2", media.Facts{Width: 192, Height: 64}},
		"hlg.mp4":   {both + hlg, media.Facts{HDR: true}},
		"hlg.webm":  {vp8 + hlg, media.Facts{HDR: true}},

		"pieces.mp4":   {pieces + "+empty_moov+default_base_moof", media.Facts{Duration: three, Width: 96, Height: 64}},
		"begun.mp4":    {pieces, media.Facts{Duration: three}},
		"separate.mp4": {pieces + "+empty_moov+separate_moof", media.Facts{Duration: three}},
		"undated.ismv": {both + "-g 2", media.Facts{Duration: three}},
		"live.webm":    {vp8 + "-live 1 -cluster_time_limit 500", media.Facts{Duration: three}},
		"late.webm":    {vp8 + "-live 1 -output_ts_offset 100", media.Facts{Duration: three}},
		"chrome.webm":  {both + "-f matroska -live 1", media.Facts{Format: media.WebM, Codec: "h264", Duration: three}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, ffmpeg(t, name, c.args), c.want)
		})
	}
}

func TestEditListShortensAClip(t *testing.T) {
	whole := mediatest.Clip{Seconds: 3}.Write(t)
	trimmed := mediatest.FFmpeg(t, "trimmed.mp4", "-ss", "0.6", "-i", whole, "-c", "copy")
	expect(t, contents(t, trimmed), media.Facts{Duration: 2400 * time.Millisecond})
}

func TestWebMEndingMidBlock(t *testing.T) {
	data := ffmpeg(t, "a.webm", picture+"-t 3 -c:v libvpx -live 1")
	expect(t, data[:len(data)-5], media.Facts{Duration: 2900 * time.Millisecond})
}

func TestMovieTags(t *testing.T) {
	var none time.Time
	end, exported, wall := kickOff.Add(6*time.Second), kickOff.AddDate(1, 0, 0), kickOff.Add(-5*time.Hour)
	udta := func(boxes ...any) []byte { return newBox("udta", boxes...) }
	canon := mediatest.Photo{Start: kickOff, Device: "Canon EOS R"}.Bytes(t)
	for name, c := range map[string]struct {
		header time.Time
		boxes  []byte
		want   media.Facts
	}{
		"a zero stamp":       {none, nil, media.Facts{}},
		"the Unix epoch":     {time.Unix(0, 0), nil, media.Facts{}},
		"counting from 1970": {kickOff.Add(-2_082_844_800 * time.Second), nil, media.Facts{Start: kickOff}},
		"Apple's keys": {exported, newKeys(
			"com.apple.quicktime.creationdate", "2026-06-01T20:00:00+0200", "com.apple.quicktime.location.ISO6709", "+40.4531-003.6883+650.1/",
			"com.apple.quicktime.make", "Apple", "com.apple.quicktime.model", "iPhone 15", "com.apple.quicktime.content.identifier", "E905",
		), media.Facts{Start: kickOff, Place: stadium, Device: "Apple iPhone 15", LiveID: "E905"}},
		"a date box": {exported, udta(newBox("date", "2026-06-01T20:00:00+0200")), media.Facts{Start: kickOff}},
		"Android's keys": {
			end, newKeys("com.android.manufacturer", "Google", "com.android.model", "Pixel 8"),
			media.Facts{Start: kickOff, Device: "Google Pixel 8"},
		},
		"old Android": {end, newTrack("soun", "SoundHandle", nil), media.Facts{Start: kickOff}},
		"Google's re-encode": {
			kickOff, pack(newKeys("com.android.version", "14"), newTrack("soun", "ISO Media file produced by Google Inc.", nil)),
			media.Facts{Start: kickOff},
		},
		"Samsung's model":  {end, udta(newBox("smta", 0, newBox("mdln", "SM-S911B"))), media.Facts{Start: kickOff, Device: "samsung SM-S911B"}},
		"Samsung's author": {end, udta(newBox("smta", 0), newBox("auth", 0, uint16(0), "Galaxy S23\x00")), media.Facts{Start: kickOff, Device: "samsung Galaxy S23"}},
		"another's author": {none, udta(newBox("auth", 0, uint16(0), "Row F\x00")), media.Facts{}},
		"Nikon's header":   {wall, udta(newText("\xa9mak", "NIKON")), media.Facts{Start: kickOff, TimeSource: media.TimeLocal, Device: "NIKON"}},
		"Nikon's tags": {
			wall, udta(newBox("NCDT", newBox("NCTG", 2, []uint16{2, 9}, "NIKON D5\x00", 0x12, []uint16{2, 20}, "2026:06:01 13:00:00\x00"))),
			media.Facts{Start: kickOff, Device: "NIKON D5"},
		},
		"Fujifilm":          {wall, udta(newText("\xa9inf", "FUJIFILM DIGITAL CAMERA X-T2")), media.Facts{Start: kickOff, Device: "FUJIFILM X-T2"}},
		"Pentax":            {wall, udta(newBox("TAGS", "PENTAX DIGITAL CAMERA\x00\x01")), media.Facts{Start: kickOff, Device: "PENTAX"}},
		"Canon's thumbnail": {wall, udta(newBox("CNTH", newBox("CNDA", canon))), media.Facts{Start: kickOff, Device: "Canon EOS R"}},
		"loci":              {none, udta(newBox("loci", 0, uint16(0), "stand\x00\x00", -3<<16, 40<<16, 0)), media.Facts{Place: point(40, -3)}},
		"no fix":            {none, udta(newText("\xa9xyz", "+00.0000+000.0000/")), media.Facts{}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, newMovie(c.header, nil, c.boxes), c.want) })
	}
}

func TestMovieTaggedByExiftool(t *testing.T) {
	for _, tags := range [][]string{
		{"-Keys:CreationDate=2026:06:01 20:00:00+02:00", "-Keys:GPSCoordinates=40.4531, -3.6883", "-Keys:Model=X1"},
		{"-ItemList:ContentCreateDate=2026:06:01 20:00:00+02:00", "-ItemList:GPSCoordinates=40.4531, -3.6883", "-UserData:Model=X1"},
		{"-UserData:DateTimeOriginal=2026:06:01 20:00:00+02:00", "-UserData:GPSCoordinates=40.4531, -3.6883, 650", "-XMP-tiff:Model=X1"},
		{"-XMP:DateTimeOriginal=2026:06:01 20:00:00+02:00", "-XMP:GPSLatitude=40.4531", "-XMP:GPSLongitude=-3.6883", "-XMP-tiff:Model=X1"},
	} {
		t.Run(tags[0], func(t *testing.T) {
			expect(t, ffmpeg(t, "a.mp4", picture+"-t 1", tags...), media.Facts{Start: kickOff, Place: stadium, Device: "X1"})
		})
	}
}

func TestISO6709(t *testing.T) {
	for text, want := range map[string]*media.Point{
		"+51.5932-0.2431/":          point(51.5932, -0.2431),
		"+26.5322-078.1969+019.099": point(26.5322, -78.1969),
		"+4012.22-07500.25/":        point(40.20367, -75.00417),
		"-401213.2+0750015/":        point(-40.20367, 75.00417),
		"+40-075/":                  point(40, -75),
		"+95.0+010.0/":              nil,
		"North stand":               nil,
	} {
		if got := parseISO6709(text); !samePlace(got, want) {
			t.Errorf("%q gave %v, want %v", text, got, want)
		}
	}
}

func TestMatrices(t *testing.T) {
	const one = 1 << 16
	upright := pack(one, make([]byte, 32), 96*one)
	for matrix, width := range map[[4]int]int{
		{0, one, -one, 0}: 64, {0, -one, one, 0}: 64, {0, one, one, 0}: 64, {-one, 0, 0, -one}: 96, {-one, 0, 0, one}: 96,
	} {
		turned := pack(matrix[0], matrix[1], 0, matrix[2], matrix[3], 0, 0, 0, 0, 96*one)
		expect(t, bytes.Replace(newMovie(time.Time{}, nil), upright, turned, 1), media.Facts{Width: width, Height: 160 - width})
	}
}

func TestSampleDescription(t *testing.T) {
	entry := newBox("hvc1", make([]byte, 24), []uint16{48, 64}, make([]byte, 50), newBox("pasp", 2, 1), newBox("dvvC"))
	sizeless := bytes.Replace(newTrack("vide", "", entry), pack(96<<16, 64<<16), pack(0, 0), 1)
	disabled := bytes.Replace(newTrack("vide", "", newBox("avc1")), pack("tkhd", 1), pack("tkhd", 0), 1)
	expect(t, pack(newBox("mdat"), newBox("moov", disabled, sizeless)),
		media.Facts{Format: media.MOV, Codec: "hevc", HDR: true, Width: 96, Height: 64, Duration: 6 * time.Second})
}

func TestDataThatRunsToTheEnd(t *testing.T) {
	data := ffmpeg(t, "a.mp4", picture+sound+"-t 3 -movflags faststart")
	copy(data[bytes.Index(data, []byte("mdat"))-4:], pack(0))
	mustRead(t, data)
	refused(t, data[:len(data)/2], "cut off")
}

func newRecord(key string, kind byte, parts ...any) []byte {
	body := pack(parts...)
	return pack(key, kind, byte(1), uint16(len(body)), body, make([]byte, -len(body)&3))
}

// newGoPro returns a clip whose telemetry has two samples, a second each, of
// the given streams.
func newGoPro(settings []byte, streams ...any) []byte {
	payload := newRecord("DEVC", 0, streams...)
	return newMovie(kickOff.Add(-5*time.Hour), pack(payload, payload),
		newBox("udta", newBox("GPMF", newRecord("DEVC", 0, newRecord("MINF", 'c', "HERO9 Black"), settings))),
		newTrack("meta", "GoPro MET", newBox("gpmd"), newBox("stts", 0, 1, 2, 1000),
			newBox("stsc", 0, 1, 1, 2, 1), newBox("stsz", 0, len(payload), 2), newBox("co64", 0, 1, uint64(24))))
}

func TestGoPro(t *testing.T) {
	gps5 := func(lock int) []byte {
		return newRecord("STRM", 0, newRecord("GPSF", 'L', lock), newRecord("GPSU", 'U', "260601175001.000"),
			newRecord("SCAL", 'l', 10000), newRecord("GPS5", 'l', 404531, -36883, 0, 0, 0))
	}
	gps9 := newRecord("STRM", 0, newRecord("SCAL", 'l', 10000, 10000, 1, 1, 1, 1, 1000),
		newRecord("GPS9", '?', 404531, -36883, 0, 0, 0, 9648, 64201000, []uint16{100, 3}))
	const device = "GoPro HERO9 Black"
	located := media.Facts{Start: kickOff.Add(-10 * time.Minute), TimeSource: media.TimeGPS, Place: stadium, Device: device}
	expect(t, newGoPro(nil, gps5(3)), located)
	expect(t, newGoPro(nil, gps9), located)
	expect(t, newGoPro(nil, gps5(0)), media.Facts{Start: kickOff, TimeSource: media.TimeLocal, Device: device})
	expect(t, newGoPro(newRecord("TZON", 's', int16(120))), media.Facts{Start: kickOff.Add(-5 * time.Hour), Device: device})
}

var shaken = newGoPro(nil, newRecord("STRM", 0, newRecord("SCAL", 's', int16(100)), newRecord("ACCL", 's', []int16{981, 0, -50, 0, 100, 0})))

func TestMotion(t *testing.T) {
	got, err := Motion(bytes.NewReader(shaken))
	if err != nil || len(got) != 4 {
		t.Fatalf("got %v, %v", got, err)
	}
	if r := got[2]; r.T != time.Second || r.X != 9.81 || r.Y != 0 || r.Z != -0.5 || got[3].T != 1500*time.Millisecond {
		t.Errorf("got %v", got)
	}
	for _, data := range [][]byte{nil, newJPEG(t, nil), newMovie(kickOff, nil), newGoPro(nil)} {
		if got, err := Motion(bytes.NewReader(data)); got != nil || err != nil {
			t.Errorf("a file without the track gave %v, %v", got, err)
		}
	}
}

func TestMotionOfARealClip(t *testing.T) {
	got, err := Motion(bytes.NewReader(contents(t, mediatest.Corpus(t, "media", "gopro-max-gpmf.mp4"))))
	if err != nil || len(got) < 2000 {
		t.Fatalf("%d readings, %v", len(got), err)
	}
	var sum float64
	for i, r := range got {
		sum += math.Sqrt(float64(r.X*r.X + r.Y*r.Y + r.Z*r.Z))
		if i > 0 && r.T <= got[i-1].T {
			t.Fatalf("reading %d goes back in time", i)
		}
	}
	if gravity, end := sum/float64(len(got)), got[len(got)-1].T; math.Abs(gravity-9.81) > 0.5 || math.Abs(end.Seconds()-10.5) > 0.1 {
		t.Errorf("a mean of %.2f m/s² until %v", gravity, end)
	}
}
