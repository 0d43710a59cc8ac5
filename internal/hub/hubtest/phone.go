package hubtest

import (
	"context"
	"net/netip"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/media/probe"
	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/sensorlog/logshare"
)

// Phone speaks the real protocol but, unlike the agent, says whatever the test
// has it say. Set its exported fields while it is not connected.
type Phone struct {
	Hello  phonelink.Hello
	Status phonelink.Status
	Ahead  time.Duration // how fast its clock is
	// Offer and Pages answer for its sensor log. Without them it shares none.
	Offer func(context.Context, logshare.Watch) (logshare.Offer, error)
	Pages func(context.Context, logshare.Ask) ([]logshare.Page, error)
	// Outline is asked only by a hub that shows its phones to Hadoop.
	Outline func(context.Context, logshare.Ask) (logshare.Outline, error)
	// Crowd answers for the crowd maps. Without it the phone keeps off them.
	Crowd func(ctx context.Context, question []byte) ([]byte, error)
	// Lender keeps other guests' copies. Lend sets an honest one, which a test may wrap.
	Lender phonelink.Lender

	t      testing.TB
	state  string // of its vault
	hangUp func()

	mu      sync.Mutex // guards what follows
	entries []phonelink.Entry
	files   map[media.Digest]*File
	notices []phonelink.Notice
	doubts  int
	news    chan struct{} // closed and replaced with each entry and status
}

// File is what a Phone holds of one item: its answers to the hub's questions.
type File struct {
	phonelink.Entry
	Path    string
	Hashes  chunk.Hashes
	Picture []byte
	Map     func() ([]byte, error)
	// Summaries are its answers by job. Any other it cannot measure.
	Summaries map[string][]byte
	// BeforeRead, if set, runs before each read of the original.
	BeforeRead func()
}

// ReadFile returns the true account of the file at path.
func ReadFile(t testing.TB, path string) *File {
	t.Helper()
	src, err := media.OpenFile(path)
	Must(t, err)
	defer src.Close()
	f := &File{Path: path}
	f.Name, f.Size = filepath.Base(path), src.Size()
	f.Hashes, err = chunk.Sum(src)
	Must(t, err)
	f.Facts, err = probe.Read(src, f.Name, time.UTC)
	Must(t, err)
	if f.Digest = f.Hashes.Digest(f.Size); f.Start.IsZero() {
		f.Start, f.TimeSource = time.Now(), media.TimeModified
	}
	return f
}

// NewPhone returns a phone that has not yet called.
func NewPhone(t testing.TB) *Phone {
	return &Phone{
		t: t, Hello: phonelink.Hello{Credential: access.NewCredential(), Name: "Row F"},
		files: map[media.Digest]*File{}, news: make(chan struct{}),
	}
}

// Call connects the phone until HangUp or the end of the test.
func (p *Phone) Call(e Event) (phonelink.Welcome, error) {
	url, err := phonelink.ParseJoinURL(e.JoinURL)
	if err != nil {
		return phonelink.Welcome{}, err
	}
	link, err := phonelink.Dial(p.t.Context(), url, netip.Addr{})
	if err != nil {
		return phonelink.Welcome{}, err
	}
	p.mu.Lock()
	p.Hello.Code, p.Hello.Secret, p.Hello.Head = url.Code, url.Secret, int64(len(p.entries))
	p.Hello.Status = p.Status
	p.mu.Unlock()
	welcome, err := link.Greet(p.t.Context(), p.Hello)
	if err != nil {
		return welcome, err
	}
	link.Clock = func() time.Time { return time.Now().Add(p.Ahead) }
	var serving sync.WaitGroup
	serving.Go(func() { link.Serve(p.t.Context(), p.answering()) })
	p.hangUp = func() {
		_ = link.Close()
		serving.Wait()
	}
	p.t.Cleanup(p.hangUp)
	return welcome, nil
}

// Connect is Call for when it must succeed.
func (p *Phone) Connect(e Event) *Phone {
	p.t.Helper()
	_, err := p.Call(e)
	Must(p.t, err)
	return p
}

// HangUp ends the call.
func (p *Phone) HangUp() { p.hangUp() }

// Publish adds an entry for a file, as it is now, to the feed.
func (p *Phone) Publish(f *File) {
	p.mu.Lock()
	defer p.mu.Unlock()
	f = new(*f)
	f.Seq, f.Preview = int64(len(p.entries)+1), f.Picture != nil
	p.entries, p.files[f.Digest] = append(p.entries, f.Entry), f
	p.announce()
}

// SetStatus changes the phone's Status, even while it is connected. A term that
// it withholds under stops its transfers.
func (p *Phone) SetStatus(s phonelink.Status) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Status = s
	p.announce()
}

func (p *Phone) announce() {
	close(p.news)
	p.news = make(chan struct{})
}

func (a *answers) LogOffer(ctx context.Context, w logshare.Watch) (logshare.Offer, error) {
	if a.Offer == nil {
		return nil, media.NoSuch("log")
	}
	return a.Offer(ctx, w)
}

func (a *answers) LogPages(ctx context.Context, ask logshare.Ask) ([]logshare.Page, error) {
	return a.Pages(ctx, ask)
}

func (a *answers) LogOutline(ctx context.Context, ask logshare.Ask) (logshare.Outline, error) {
	return a.Outline(ctx, ask)
}

// Heard returns the notices that the phone has had, and how often it was doubted.
func (p *Phone) Heard() (notices []phonelink.Notice, doubts int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.notices), p.doubts
}
