package preview

import (
	"bufio"
	"context"
	"image"
	"image/png"

	"github.com/disintegration/imaging"
	"golang.org/x/image/webp"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
	"hyraxtube/internal/media/preview/score"
)

// PNG and WebP have no reduced form, so they are decoded whole.

func previewWhole(ctx context.Context, src media.Source, facts media.Facts, side int) (*image.NRGBA, error) {
	im, err := decodeWhole(ctx, src, facts.Format)
	if err != nil {
		return nil, err
	}
	return upright(onWhite(shrink(im, im.Bounds().Size(), side)), facts.Layout.Orientation), nil
}

func rateWhole(ctx context.Context, src media.Source, format media.Format) (media.Rating, error) {
	im, err := decodeWhole(ctx, src, format)
	if err != nil {
		return media.Rating{}, err
	}
	var photo score.Photo
	for _, window := range score.Windows(im.Bounds(), score.WindowsPerPhoto) {
		photo.Add(brightness(onWhite(imaging.Crop(im, window))))
	}
	return photoRating(&photo, im.Bounds().Size())
}

func decodeWhole(ctx context.Context, src media.Source, format media.Format) (image.Image, error) {
	decodeConfig, decode := png.DecodeConfig, png.Decode
	if format == media.WebP {
		decodeConfig, decode = webp.DecodeConfig, webp.Decode
	}
	r := newReader(ctx, src)
	config, err := decodeConfig(bufio.NewReader(r))
	if err != nil {
		return nil, r.blame(err)
	}
	if err := checkWhole(image.Pt(config.Width, config.Height)); err != nil {
		return nil, err
	}
	r = newReader(ctx, src)
	im, err := decode(bufio.NewReaderSize(r, 64<<10))
	if err != nil {
		return nil, r.blame(err)
	}
	switch lossy := im.(type) {
	case *image.YCbCr:
		widenRange(lossy)
	case *image.NYCbCrA:
		widenRange(&lossy.YCbCr)
	}
	return im, nil
}

// checkWhole refuses a picture too large to hold in memory.
func checkWhole(size image.Point) error {
	switch pixels := int64(size.X) * int64(size.Y); {
	case pixels <= 0:
		return errNoFrame
	case pixels > ffmpeg.MaxPixels || longer(size) > 1<<16:
		return media.Errorf(media.ErrUnreadable, "a picture of %d×%d pixels is too large to decode", size.X, size.Y)
	}
	return nil
}

// widenRange corrects a lossy WebP, whose samples have video's narrow range
// although image.YCbCr means JPEG's full one. Without it black comes out grey.
func widenRange(im *image.YCbCr) {
	widen := func(samples []byte, from, span, to float64) {
		var wide [256]byte
		for v := range wide {
			wide[v] = byte(min(max((float64(v)-from)*255/span+to+0.5, 0), 255))
		}
		for i, v := range samples {
			samples[i] = wide[v]
		}
	}
	widen(im.Y, 16, 219, 0)
	widen(im.Cb, 128, 224, 128)
	widen(im.Cr, 128, 224, 128)
}

// onWhite makes a picture opaque, in place.
func onWhite(im *image.NRGBA) *image.NRGBA {
	for p := im.Pix; len(p) >= 4; p = p[4:] {
		for i, v := range p[:3] {
			p[i] = ^byte(int(^v) * int(p[3]) / 255)
		}
		p[3] = 0xFF
	}
	return im
}
