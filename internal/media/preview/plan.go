package preview

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"

	"github.com/disintegration/imaging"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/colour"
	"hyraxtube/internal/media/preview/jpegscale"
)

// A plan has small writing on it, and every guest fetches it over the air.
const (
	planSide    = 2048
	planQuality = 85
)

// Plan redraws a JPEG, PNG or WebP of a venue's plan as an upright JPEG on
// white, so that nothing of the file is left but its pixels.
func Plan(ctx context.Context, src media.Source, facts media.Facts) ([]byte, error) {
	var whole image.Image
	var err error
	if facts.Format == media.JPEG {
		whole, err = decodeJPEG(ctx, src, planSide)
	} else {
		whole, err = decodeWhole(ctx, src, facts.Format)
	}
	if err != nil {
		return nil, err
	}
	size := fit(whole.Bounds().Size(), planSide)
	im := upright(onWhite(imaging.Resize(whole, size.X, size.Y, imaging.CatmullRom)), facts.Layout.Orientation)
	var out bytes.Buffer
	err = jpeg.Encode(&out, (*image.RGBA)(im), &jpeg.Options{Quality: planQuality})
	return out.Bytes(), err
}

// decodeJPEG returns all of a picture in sRGB, reduced to no less than side.
func decodeJPEG(ctx context.Context, src media.Source, side int) (*image.NRGBA, error) {
	r := newReader(ctx, src)
	file, err := jpegscale.Open(r)
	if err = r.blame(err); err != nil {
		return nil, err
	}
	im, err := file.Reduce(side)
	if err = r.blame(err); err != nil {
		return nil, err
	} else if !file.Complete() {
		return nil, media.Errorf(media.ErrUnreadable, "the picture is cut off")
	}
	colour.FromICC(file.ICC()).Convert(im)
	return im, nil
}
