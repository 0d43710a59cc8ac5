package studio

import (
	"context"
	"errors"
	"image"
	"image/jpeg"
	"os"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview"
)

// writePhoto writes a JPEG from pixels alone, so nothing else of the original
// can be in it.
func writePhoto(ctx context.Context, src media.Source, facts media.Facts, size Size, path string) error {
	limit := limits[size]
	im, err := preview.Still(ctx, src, facts, limit.photoSide)
	if err != nil {
		return err
	}
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	// Opaque pixels are the same in both types, and the encoder is quick with this one.
	err = jpeg.Encode(out, (*image.RGBA)(im), &jpeg.Options{Quality: limit.photoQuality})
	return errors.Join(err, out.Sync(), out.Close())
}
