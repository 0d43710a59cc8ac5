package studio

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

// longestPiece bounds a piece of picture, and so how long a cut keeps the wall's excerpts waiting.
const longestPiece = 10 * time.Second

// piece is some or all of a shot's picture with its credits, or a stretch of sound.
type piece struct {
	media.Shot
	item    media.Item
	scene   int
	sound   bool
	credits []string

	plan plan // known once it is fetched
}

// name differs between pieces that differ.
func (p *piece) name() string {
	sum, kind := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %d %q", p.Item, p.scene, p.In, p.Out, p.credits)), "mp4"
	if p.sound {
		kind = "pcm"
	}
	return fmt.Sprintf("%x.%s", sum[:8], kind)
}

// piecesOf credits each shot to its guest. The first of a scene also names the
// moment, and whoever is heard in it and not seen.
func piecesOf(cut media.Cut, items []media.Item) (pieces []*piece) {
	byID := map[media.ItemID]media.Item{}
	for _, it := range items {
		byID[it.ID] = it
	}
	for i, scene := range cut.Scenes {
		opening, credited := len(pieces), map[media.GuestID]bool{}
		for _, shot := range scene.Shots {
			it := byID[shot.Item]
			credited[it.Owner] = true
			for part := shot; part.In < shot.Out; part.In, part.At = part.Out, part.End() {
				part.Out = min(part.In+longestPiece, shot.Out)
				pieces = append(pieces, &piece{Shot: part, item: it, scene: i, credits: []string{it.GuestName}})
			}
		}
		var heard []string
		for _, shot := range scene.Sound {
			it := byID[shot.Item]
			if !credited[it.Owner] {
				heard = append(heard, it.GuestName)
			}
			pieces, credited[it.Owner] = append(pieces, &piece{Shot: shot, item: it, scene: i, sound: true}), true
		}
		first := pieces[opening]
		if scene.Name != "" {
			first.credits = slices.Insert(first.credits, 0, scene.Name)
		}
		if len(heard) > 0 {
			first.credits = append(first.credits, "Sound: "+strings.Join(heard, ", "))
		}
	}
	return pieces
}
