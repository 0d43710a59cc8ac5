package hubtest

import (
	"context"
	"math"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/sensorlog"
)

// answers is a Phone's phonelink.Phone for one call.
type answers struct {
	*Phone
	carried *phonelink.Status // in the last feed
}

func (a *answers) Feed(ctx context.Context, after int64) (phonelink.Feed, error) {
	for {
		a.mu.Lock()
		entries, news, status := a.entries[after:], a.news, a.Status
		fresh := a.carried == nil || *a.carried != status
		a.carried = &status
		a.mu.Unlock()
		if len(entries) > 0 || fresh {
			return phonelink.Feed{Entries: entries[:min(len(entries), phonelink.MaxEntries)], Status: status}, nil
		}
		select {
		case <-news:
		case <-ctx.Done():
			return phonelink.Feed{}, ctx.Err()
		}
	}
}

func (a *answers) file(d media.Digest) *File {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.files[d]
}

func (a *answers) Preview(d media.Digest) ([]byte, error)      { return a.file(d).Picture, nil }
func (a *answers) Hashes(d media.Digest) (chunk.Hashes, error) { return a.file(d).Hashes, nil }

func (a *answers) Open(d media.Digest) (*media.File, error) {
	f := a.file(d)
	if f.BeforeRead != nil {
		f.BeforeRead()
	}
	return media.OpenFile(f.Path)
}

func (a *answers) Withheld() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.Status.Withholding.Err()
}

// Map measures nothing unless the test says what.
func (a *answers) Map(ctx context.Context, job string, d media.Digest) ([]byte, error) {
	if job == jobs.Digest && a.file(d).Map == nil {
		return a.file(d).rehash(ctx)
	}
	if job != jobs.Quality && job != jobs.Digest {
		if summary, ok := a.file(d).Summaries[job]; ok {
			return summary, nil
		}
		return nil, media.Errorf(media.ErrUnsupported, "this phone cannot measure that")
	}
	if run := a.file(d).Map; run != nil {
		return run()
	}
	return jobs.Map(ctx, job, jobs.Input{Facts: media.Facts{Kind: media.Audio}})
}

func (f *File) rehash(ctx context.Context) ([]byte, error) {
	src, err := media.OpenFile(f.Path)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	return jobs.Map(ctx, jobs.Digest, jobs.Input{Source: src})
}

func (a *answers) Doubt(media.Digest) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.doubts++
	return nil
}

func (a *answers) Tell(notices []phonelink.Notice) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.notices = append(a.notices, notices...)
	return nil
}

// Measured returns the result of the quality job's map for a second of the given shake.
func Measured(t testing.TB, shake float64) []byte {
	samples := make([]sensorlog.Sample, 50)
	for i := range samples {
		samples[i] = sensorlog.Sample{T: time.Duration(i) * 20 * time.Millisecond, X: float32(shake * math.Sqrt2 * math.Sin(float64(i)/2))}
	}
	result, err := jobs.Map(t.Context(), jobs.Quality, jobs.Input{
		Source: strings.NewReader(""), Facts: media.Facts{Kind: media.Video, Duration: time.Second}, Motion: samples,
	})
	Must(t, err)
	return result
}

func (a *answers) MapCrowd(ctx context.Context, question []byte) ([]byte, error) {
	if a.Crowd == nil {
		return nil, nil
	}
	return a.Crowd(ctx, question)
}
