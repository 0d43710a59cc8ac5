package preview

import (
	"context"
	"image"
	"image/draw"
	"io"
	"math"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/heif"
	"hyraxtube/internal/media/preview/colour"
	"hyraxtube/internal/media/preview/ffmpeg"
	"hyraxtube/internal/media/preview/score"
)

// A HEIC is a grid of HEVC pictures. They go to ffmpeg as the frames of a
// video, which any version decodes, and only one at a time is in memory.

// ratedTiles is how many tiles a rating decodes.
const ratedTiles = 16

func previewHEIC(ctx context.Context, src media.Source, side int) (*image.NRGBA, error) {
	file, err := heif.Read(src)
	if err != nil {
		return nil, err
	}
	for _, thumbnail := range file.Thumbnails {
		if !standsIn(image.Pt(thumbnail.Size()), image.Pt(file.Primary.Size()), side) {
			continue
		}
		if im, err := drawHEIC(ctx, thumbnail, side); !isUnreadable(err) {
			return im, err
		}
	}
	return drawHEIC(ctx, file.Primary, side)
}

func drawHEIC(ctx context.Context, picture heif.Image, side int) (*image.NRGBA, error) {
	if err := checkTiles(picture); err != nil {
		return nil, err
	}
	// Tiles are shrunk one by one to twice the result's scale, so that rounding
	// their size and the crop costs less than a pixel of it.
	scale := 2 * float64(side) / float64(longer(picture.Crop.Size()))
	tile := fit(picture.TileSize, max(int(math.Ceil(float64(longer(picture.TileSize))*min(scale, 1))), 1))
	scaled := func(p image.Point) image.Point {
		return image.Pt(p.X*tile.X/picture.TileSize.X, p.Y*tile.Y/picture.TileSize.Y)
	}
	corner := scaled(picture.Crop.Min)
	size := scaled(picture.Crop.Size())
	canvas := image.NewRGBA(image.Rect(0, 0, max(size.X, 1), max(size.Y, 1)).Add(corner))

	job := tileJob(picture, picture.Tiles, tile, "rgba")
	if scale < 0.5 {
		job.Before = append(job.Before, "-skip_loop_filter", "all") // it smooths what shrinking hides
	}
	decoded := 0
	job.Unit, job.Each = 4*tile.X*tile.Y, func(pix []byte) {
		at := place(decoded, picture.Columns, tile)
		draw.Draw(canvas, at, &image.RGBA{Pix: pix, Stride: 4 * tile.X, Rect: at}, at.Min, draw.Src)
		decoded++
	}
	log, err := job.Run(ctx)
	if err != nil {
		return nil, err
	}
	if decoded != len(picture.Tiles) {
		return nil, errNoFrame
	}
	im := shrink((*image.NRGBA)(canvas), picture.Crop.Size(), side)
	switch {
	case picture.ICC != nil:
		colour.FromICC(picture.ICC).Convert(im)
	case picture.Colour != nil:
		colour.FromCodePoints(picture.Colour.Primaries, picture.Colour.Transfer).Convert(im)
	default:
		ffmpeg.Space(log.Primaries, log.Transfer).Convert(im)
	}
	return upright(im, picture.Orientation), nil
}

func rateHEIC(ctx context.Context, src media.Source) (media.Rating, error) {
	file, err := heif.Read(src)
	if err != nil {
		return media.Rating{}, err
	}
	picture, size := file.Primary, file.Primary.TileSize
	if err := checkTiles(picture); err != nil {
		return media.Rating{}, err
	}
	var (
		tiles  []heif.Tile
		places []image.Rectangle
		photo  score.Photo
	)
	for _, i := range score.Spread(len(picture.Tiles), ratedTiles) {
		tiles, places = append(tiles, picture.Tiles[i]), append(places, place(i, picture.Columns, size))
	}
	job := tileJob(picture, tiles, size, "gray")
	job.Unit, job.Each = size.X*size.Y, func(pix []byte) {
		tile := &image.Gray{Pix: pix, Stride: size.X, Rect: places[0]}
		places = places[1:]
		for _, window := range score.Windows(tile.Rect.Intersect(picture.Crop), score.WindowsPerPhoto/len(tiles)) {
			photo.Add(tile.SubImage(window).(*image.Gray))
		}
	}
	if _, err := job.Run(ctx); err != nil {
		return media.Rating{}, err
	}
	return photoRating(&photo, picture.Crop.Size())
}

// checkTiles refuses a picture that would take too long or too much memory.
func checkTiles(picture heif.Image) error {
	const padding = 1.5 // tiles overhang the picture
	if float64(len(picture.Tiles))*float64(picture.TileSize.X)*float64(picture.TileSize.Y) > padding*media.MaxPixels {
		return media.Errorf(media.ErrUnreadable, "the picture has too many tiles to decode")
	}
	return checkWhole(picture.TileSize)
}

// place returns where the ith tile of a grid lies.
func place(i, columns int, tile image.Point) image.Rectangle {
	return image.Rectangle{Max: tile}.Add(image.Pt(i%columns*tile.X, i/columns*tile.Y))
}

// matrixNames are ffmpeg's names for the matrices of ITU-T H.273.
var matrixNames = map[int]string{1: "bt709", 5: "bt601", 6: "bt601", 9: "bt2020"}

// tileJob decodes some of a picture's tiles to at most one frame each.
func tileJob(picture heif.Image, tiles []heif.Tile, size image.Point, pixels string) ffmpeg.Job {
	filter := scaleFilter(size)
	if c := picture.Colour; c != nil && matrixNames[c.Matrix] != "" { // overrides the tiles' own
		span := "tv"
		if c.FullRange {
			span = "pc"
		}
		filter += ":in_color_matrix=" + matrixNames[c.Matrix] + ":in_range=" + span
	}
	return ffmpeg.Job{
		Demuxer: "hevc",
		Stream: func(w io.Writer) error {
			for _, tile := range tiles {
				stream, err := tile.HEVC()
				if err != nil {
					return err
				}
				if _, err := w.Write(stream); err != nil {
					return err
				}
			}
			return nil
		},
		Before: []string{"-nofind_stream_info"},
		After:  rawFrames(ffmpeg.Describe+","+filter, pixels, len(tiles)),
	}
}
