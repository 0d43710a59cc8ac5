// Package mediatest makes small photos and clips for tests, and finds the
// programs and the corpus that tests need.
package mediatest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Program returns the path of a program. Without it the test is skipped or,
// under "make test", which sets HYRAX_REQUIRE_PROGRAMS, fails.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("HYRAX_REQUIRE_PROGRAMS") != "" {
		t.Fatalf("%s is not installed", name)
	} else if err != nil {
		t.Skipf("%s is not installed", name)
	}
	return path
}

// Corpus returns a path inside the folder of real files that HYRAX_CORPUS
// names. Without that variable the test is skipped.
func Corpus(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("HYRAX_CORPUS")
	if dir == "" {
		t.Skip("HYRAX_CORPUS is not set")
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}

// FFmpeg runs ffmpeg with args to write a temporary file with the given name,
// and returns its path.
func FFmpeg(t testing.TB, name string, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	args = append(append([]string{"-v", "error", "-nostdin"}, args...), path)
	if out, err := exec.CommandContext(t.Context(), Program(t, "ffmpeg"), args...).CombinedOutput(); err != nil {
		t.Fatalf("ffmpeg %q: %v\n%s", args, err, out)
	}
	return path
}
