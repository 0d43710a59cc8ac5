package studio

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
)

// What a cut's folder holds, besides its pieces and workDir.
const (
	CutFile    = "cut.mp4"
	screenFile = "screen.json"
)

// The parts of a cut's progress. Joining the pieces is the rest.
const cutFetchShare, cutEncodeShare = 0.3, 0.65

// Setback is a clip's failure to supply a cut, which may do without it.
type Setback struct {
	Item media.Item
	// Err is a media.ErrAway, a fault of the file's, or ErrMute.
	Err error
}

func (s *Setback) Error() string { return s.Err.Error() }
func (s *Setback) Unwrap() error { return s.Err }

// ErrMute says that a clip's picture may be used, and that it has no sound worth using.
var ErrMute = errors.New("the clip has no sound")

func blame(it media.Item, err error) error {
	if errors.Is(err, media.ErrAway) || errors.Is(err, ErrMute) || media.FaultOfFile(err) {
		return &Setback{it, err}
	}
	return err
}

// CanCut returns a media.ErrUnsupported if no cut can be rendered here.
func CanCut() error {
	if ffmpeg.Installed() != nil {
		return media.Errorf(media.ErrUnsupported, "cuts need ffmpeg, which is not installed on the hub")
	}
	return nil
}

// cutting is one attempt at a cut.
type cutting struct {
	*Studio
	cut    media.Cut
	dir    string
	pieces []*piece // scene by scene, each one's shots and then its sound
	screen screen

	mu       sync.Mutex // guards done, and the calls of progress
	done     float64
	progress func(float64)
}

// Render makes a cut as CutFile in dir, and tells progress how far it is, from
// 0 to 1. Only the ranges that it uses cross the air.
//
// It leaves each shot and each stretch of sound in dir as a piece. Rendering
// again, after a change or a restart, needs only the pieces that are new, and
// only their phones. If a clip is to blame for a failure, that is a *Setback.
func (s *Studio) Render(ctx context.Context, cut media.Cut, dir string, progress func(float64)) (size int64, err error) {
	items, err := s.catalog.Items(ctx, cut.Items())
	if err != nil {
		return 0, err
	} else if len(items) < len(cut.Items()) {
		return 0, media.NoSuch("item")
	}
	c := &cutting{Studio: s, cut: cut, dir: dir, pieces: piecesOf(cut, items), progress: progress}
	if err := c.clear(); err != nil {
		return 0, err
	}
	defer os.RemoveAll(c.path(workDir)) // or the next attempt does
	missing := lacking(dir, c.pieces)
	release, err := c.fetch(ctx, missing)
	defer release()
	if err != nil {
		return 0, err
	}
	shots := slices.DeleteFunc(missing, func(p *piece) bool { return p.sound })
	if c.screen, err = c.settleScreen(shots); err != nil {
		return 0, err
	}
	for _, p := range shots {
		if err := c.writeShot(ctx, p, c.part(cutEncodeShare, p, shots)); err != nil {
			return 0, blame(p.item, err)
		}
	}
	return c.join(ctx)
}

// Outdated returns the clips that Render would need to bring a finished cut in
// dir up to date with its items: those whose shots credit a name that has changed.
func Outdated(cut media.Cut, items []media.Item, dir string) (clips []media.Item) {
	for _, p := range lacking(dir, piecesOf(cut, items)) {
		clips = append(clips, p.item)
	}
	return clips
}

// lacking returns those of some pieces that are not in dir.
func lacking(dir string, pieces []*piece) []*piece {
	return slices.DeleteFunc(slices.Clone(pieces), func(p *piece) bool {
		_, err := os.Stat(filepath.Join(dir, p.name()))
		return err == nil
	})
}

func (c *cutting) path(names ...string) string {
	return filepath.Join(append([]string{c.dir}, names...)...)
}

// clear removes what the cut no longer uses, since its clip may be withdrawn unnoticed.
func (c *cutting) clear() error {
	entries, _ := os.ReadDir(c.dir) // there may be none yet
	for _, e := range entries {
		if e.Name() != screenFile && !slices.ContainsFunc(c.pieces, func(p *piece) bool { return p.name() == e.Name() }) {
			if err := os.RemoveAll(c.path(e.Name())); err != nil {
				return err
			}
		}
	}
	return os.MkdirAll(c.path(workDir), 0o700)
}

// keep moves a finished file out of workDir.
func (c *cutting) keep(name string) error {
	file, err := os.OpenFile(c.path(workDir, name), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), c.path(name))
}

// part returns what reports how much of one piece is through a stage, which
// among them all is a share of the progress.
func (c *cutting) part(share float64, p *piece, among []*piece) func(time.Duration) {
	var whole, reported time.Duration
	for _, other := range among {
		whole += other.Length()
	}
	return func(through time.Duration) {
		c.mu.Lock()
		defer c.mu.Unlock()
		more := max(min(through, p.Length())-reported, 0)
		reported, c.done = reported+more, c.done+share*float64(more)/float64(whole)
		c.progress(c.done)
	}
}
