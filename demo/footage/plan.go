package footage

import (
	"image"
	"image/color"
	"math"
)

// PlanWidth is the metres from the plan's left edge to its right.
const PlanWidth = 176

// Plan draws the stadium from above, with the centre spot in the middle and north at the top.
func Plan() image.Image {
	const pixelsInMetre, height = 8, 136
	img := image.NewRGBA(image.Rect(0, 0, PlanWidth*pixelsInMetre, height*pixelsInMetre))
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			img.SetRGBA(x, y, fromAbove((float64(x)+0.5)/pixelsInMetre-PlanWidth/2, height/2-(float64(y)+0.5)/pixelsInMetre))
		}
	}
	return img
}

func fromAbove(x, y float64) color.RGBA {
	const lineWidth, blockWidth, gangway = 0.4, 24 * seatWidth, 2 * seatWidth
	concourse := rgb(0xe6e9e2)
	pastEnd, pastSide := math.Abs(x)-endBoards, math.Abs(y)-sideBoards
	row, along := max(pastEnd, pastSide)/rowDepth, x
	if pastEnd > pastSide {
		along = y
	}
	switch {
	case marked(math.Abs(x), math.Abs(y), lineWidth):
		return white
	case row < 0:
		return mown(x)
	case row < 1 || row > rows+1, pastEnd > 0 && pastSide > 0, math.Mod(math.Abs(along)+blockWidth/2, blockWidth) < gangway:
		return concourse
	}
	seats := red
	if x > visitorsFrom {
		seats = blue
	}
	return mix(seats, concourse, 0.55+0.12*float64(int(row)%2))
}
