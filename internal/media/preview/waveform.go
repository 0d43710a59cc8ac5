package preview

import (
	"context"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/disintegration/imaging"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
)

// waveform draws the loudness of a recording's first minute. The rest could be
// hours long, and on a phone.
func waveform(ctx context.Context, src media.Source, format media.Format) (*image.NRGBA, error) {
	var peaks []int
	_, err := ffmpeg.Job{
		Demuxer: ffmpeg.Demuxer(format),
		Source:  src,
		After:   []string{"-map", "0:a:0", "-t", "60", "-ac", "1", "-ar", "16000", "-f", "s16le"},
		Unit:    2 * 160, // 10 ms
		Each: func(samples []byte) {
			peak := 0
			for sample := range slices.Chunk(samples, 2) {
				v := int(int16(binary.LittleEndian.Uint16(sample)))
				peak = max(peak, v, -v)
			}
			peaks = append(peaks, peak)
		},
	}.Run(ctx)
	if err != nil {
		return nil, err
	}
	if len(peaks) == 0 {
		return nil, media.Errorf(media.ErrUnreadable, "no sound in the file could be decoded")
	}
	return drawBars(peaks), nil
}

func drawBars(peaks []int) *image.NRGBA {
	const (
		width, height = media.PreviewSide, media.PreviewSide * 9 / 16
		pitch         = 8 // a JPEG block, which keeps the bars' edges clean
		bars          = width / pitch
		nearSilence   = 300 // is not blown up to full height
	)
	im := imaging.New(width, height, color.NRGBA{0x1C, 0x22, 0x2B, 0xFF})
	ink := image.NewUniform(color.NRGBA{0xD5, 0xDD, 0xE8, 0xFF})
	loudest := max(slices.Max(peaks), nearSilence)
	for bar := range bars {
		from := bar * len(peaks) / bars
		to := max((bar+1)*len(peaks)/bars, from+1)
		reach := 1 + slices.Max(peaks[from:to])*(height*2/5)/loudest
		draw.Draw(im, image.Rect(bar*pitch+2, height/2-reach, (bar+1)*pitch-2, height/2+reach), ink, image.Point{}, draw.Src)
	}
	return im
}
