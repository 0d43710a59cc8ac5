package pack

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"io"
	"io/fs"
	"path"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestNames(t *testing.T) {
	z := NewZip(io.Discard)
	for _, c := range [][]string{ // the elements, then the path
		{"IMG_1.jpg", "IMG_1.jpg"},
		{"img_1.JPG", "img_1 (2).JPG"},
		{"IMG_1 (2).jpg", "IMG_1 (2) (2).jpg"},
		{"café.jpg", "café.jpg"},
		{"cafe\u0301.jpg", "café (2).jpg"},
		{"../../etc/passwd", "_._etc_passwd"},
		{`C:\boot.ini`, "C__boot.ini"},
		{"a\r\nb\x00\u202egpj.exe", "a  b  gpj.exe"},
		{"..", "_"},
		{".bashrc. ", "bashrc"},
		{"nul", "_nul"},
		{"Com1 .tar.gz", "_Com1 .tar.gz"},
		{"console.jpg", "console.jpg"},
		{strings.Repeat("鯨", 200) + ".mov", strings.Repeat("鯨", 53) + ".mov"},
		{"Row F", "a.jpg", "Row F/a.jpg"},
		{"row f", "A.jpg", "row f/A (2).jpg"},
		{"ROW F", "ROW F (2)"},
		{"IMG_1.jpg", "a", "IMG_1 (3).jpg/a"},
	} {
		if got, want := z.Name(c[:len(c)-1]...), c[len(c)-1]; got != want {
			t.Errorf("%q: %q, want %q", c[:len(c)-1], got, want)
		}
	}
}

func TestAnyNamesExtractSafely(t *testing.T) {
	element := rapid.OneOf(rapid.String(), rapid.StringMatching(`(a|A|\.| |/|\\|aux|\(2\)){0,5}`), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }))
	rapid.Check(t, func(t *rapid.T) {
		z, seen := NewZip(io.Discard), map[string]bool{}
		for _, elements := range rapid.SliceOf(rapid.SliceOfN(element, 1, 2)).Draw(t, "files") {
			name := z.Name(elements...)
			base := path.Base(name)
			if !fs.ValidPath(name) || strings.Count(name, "/") != len(elements)-1 || seen[strings.ToLower(name)] || len(base) > 255 ||
				!utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) || forbidden.MatchString(base) ||
				device.MatchString(base) || strings.Trim(base, ". ") != base {
				t.Fatalf("%q", name)
			}
			seen[strings.ToLower(name)] = true
		}
	})
}

// sparse keeps only the writes that are not a file's content, which is all zeros.
type sparse struct {
	size   int64
	pieces map[int64][]byte
}

var zeros = make([]byte, 1<<20)

func (s *sparse) Write(p []byte) (int, error) {
	if !bytes.Equal(p, zeros[:len(p)]) {
		s.pieces[s.size] = bytes.Clone(p)
	}
	s.size += int64(len(p))
	return len(p), nil
}

func (s *sparse) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	for at, piece := range s.pieces {
		if at < offset+int64(len(p)) && at+int64(len(piece)) > offset {
			copy(p[max(at-offset, 0):], piece[max(offset-at, 0):])
		}
	}
	return len(p), nil
}

func TestAZipMayPassFourGigabytes(t *testing.T) {
	const megabytes = 4<<10 + 1
	out := &sparse{pieces: map[int64][]byte{}}
	z := NewZip(out)
	big, _ := z.Create(z.Name("match.mp4"), time.Now())
	for range megabytes {
		_, _ = big.Write(zeros)
	}
	small, _ := z.Create(z.Name("après.txt"), time.Now())
	_, _ = io.WriteString(small, "the end")
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	in, err := zip.NewReader(out, out.size)
	if err != nil {
		t.Fatal(err)
	}
	if text, err := fs.ReadFile(in, "après.txt"); string(text) != "the end" || in.File[0].CompressedSize64 != megabytes<<20 {
		t.Errorf("%q, %v, after %d bytes", text, err, in.File[0].CompressedSize64)
	}
}

func TestCellsStayText(t *testing.T) {
	for cell, want := range map[string]string{
		"Row F, \"north\"\nstand": "Row F, \"north\"\nstand",
		"=1+1":                    "'=1+1",
		" \u00a0@SUM(A1)":         "' \u00a0@SUM(A1)",
		"\t1":                     "'\t1",
		"-3.68835":                "-3.68835",
		"-3+cmd|' /c'!A0":         "'-3+cmd|' /c'!A0",
		"goal;=1+1":               "goal;'=1+1",
	} {
		var out bytes.Buffer
		c := NewCSV(&out, "caption", "n")
		c.Row(cell, "1")
		if err := c.Close(); err != nil {
			t.Fatal(err)
		}
		if rows, err := csv.NewReader(&out).ReadAll(); err != nil || len(rows) != 2 || rows[1][0] != want {
			t.Errorf("%q: %q, %v", cell, rows, err)
		}
	}
}
