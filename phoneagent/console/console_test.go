package console

import (
	"strings"
	"testing"
)

func TestSayKeepsNamesAsText(t *testing.T) {
	var out strings.Builder
	New(nil, &out).Say("Shared %s", "gol ⚽ d'Ñico\x1b[2J\n\u009b\u202e\xff.mp4")
	if want := `Shared gol ⚽ d'Ñico\x1b[2J\n\u009b\u202e` + "\uFFFD.mp4\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
