package bench

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/media/preview"
	"hyraxtube/internal/media/probe"
)

// cpuUsed returns the CPU seconds of this process and its finished children.
func cpuUsed(b *testing.B) (total float64) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		hubtest.Must(b, syscall.Getrusage(who, &usage))
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	}
	return total
}

// cpu returns the median CPU seconds that fn takes in five runs.
func cpu(b *testing.B, fn func()) float64 {
	var runs []float64
	for range 5 {
		before := cpuUsed(b)
		fn()
		runs = append(runs, cpuUsed(b)-before)
	}
	return median(runs)
}

func compare(b *testing.B, ours, peer func()) {
	us, them := cpu(b, ours), cpu(b, peer)
	report(b, map[string]float64{"cpu-s": us, "peer-cpu-s": them, "times-less-cpu": them / us})
}

func output(b *testing.B, program string, args ...string) []byte {
	out, err := exec.Command(program, args...).Output()
	hubtest.Must(b, err)
	return out
}

// hyraxtube inspect against exiftool, one process each, asked for the same facts.
func BenchmarkFacts(b *testing.B) {
	exiftool := mediatest.Program(b, "exiftool")
	for name, files := range map[string][]string{"corpus": corpus(b), "corpus-x25": slices.Repeat(corpus(b), 25)} {
		b.Run(name, func(b *testing.B) {
			var ours, theirs []byte
			compare(b, func() {
				ours = output(b, programs.Path("hyraxtube"), append([]string{"inspect", "--json", "--no-rating"}, files...)...)
			}, func() {
				theirs = output(b, exiftool, append([]string{
					"-json", "-n", "-fast", "-DateTimeOriginal", "-OffsetTimeOriginal", "-CreateDate", "-CreationDate",
					"-Duration", "-ImageSize", "-GPSLatitude", "-GPSLongitude", "-Make", "-Model",
				}, files...)...)
			})
			var answers []any
			if hubtest.Must(b, json.Unmarshal(theirs, &answers)); len(answers) != len(files) || bytes.Count(ours, []byte("\n")) != len(files) {
				b.Error("one side left files out")
			}
		})
	}
}

// Previews, made as the agent and the hub make them, against one vipsthumbnail for all.
func BenchmarkPreviews(b *testing.B) {
	vips := mediatest.Program(b, "vipsthumbnail")
	for _, extension := range []string{".jpg", ".heic"} {
		b.Run(extension[1:], func(b *testing.B) {
			files, out := corpus(b, extension), filepath.Join(b.TempDir(), "%s.jpg")
			compare(b, func() {
				for _, file := range files {
					f, err := media.OpenFile(file)
					hubtest.Must(b, err)
					facts, err := probe.Read(f, "", nil)
					hubtest.Must(b, err)
					_, err = preview.Make(b.Context(), f, facts)
					hubtest.Must(b, err)
					hubtest.Must(b, f.Close())
				}
			}, func() { output(b, vips, append([]string{"--size", "320", "-o", out}, files...)...) })
		})
	}
}
