package lending_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/lending"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/phonelink"
)

func TestMain(m *testing.M) {
	slog.SetLogLoggerLevel(slog.LevelError)
	os.Exit(m.Run())
}

const plenty = 1 << 26

// venue is a real hub with one event, and the phone of one guest who shoots.
type venue struct {
	*testing.T
	config           hub.Config
	stop             func()
	event            hubtest.Event
	organiser, owner hubtest.Client
	phone            *hubtest.Phone
}

// phonesOnly starts a venue whose server rack takes no copies.
func phonesOnly(t *testing.T, s lending.Settings) *venue {
	return newVenue(t, hub.Config{RackBudget: new(int64), Lending: s})
}

func newVenue(t *testing.T, config hub.Config) *venue {
	t.Parallel()
	config.Data = t.TempDir()
	v := &venue{T: t, config: config, phone: hubtest.NewPhone(t)}
	v.organiser, v.stop = hubtest.Start(t, config)
	v.event = v.organiser.CreateEvent(nil)
	v.phone.Status.AccessPoint = accessPoint(0)
	v.owner = v.signUp(v.phone)
	return v
}

// signUp connects a new phone as that of a guest who has a browser too.
func (v *venue) signUp(p *hubtest.Phone) hubtest.Client {
	guest := v.organiser.Join(v.event, "North stand")
	var link struct{ URL string }
	guest.Send(http.MethodPost, "/api/v1/events/"+v.event.ID+"/me/links", struct{}{}).Expect(http.StatusCreated).Decode(&link)
	p.Connect(hubtest.Event{JoinURL: link.URL})
	return guest
}

func accessPoint(n int) string { return fmt.Sprintf("02:00:00:00:00:%02x", n) }

// restart stops the hub, which hangs up on every phone, and starts one with an empty cache.
func (v *venue) restart(between func()) {
	v.stop()
	between()
	hubtest.Must(v, os.RemoveAll(filepath.Join(v.config.Data, "cache")))
	old := v.organiser.Hub
	v.organiser, v.stop = hubtest.Start(v.T, v.config)
	v.owner.Hub, v.event.JoinURL = v.organiser.Hub, strings.Replace(v.event.JoinURL, old, v.organiser.Hub, 1)
}

// clip is a published item and its bytes.
type clip struct {
	hubtest.Item
	file *hubtest.File
	data []byte
}

// shoot publishes a photo with some noise after it, and asks for copies.
func (v *venue) shoot(name string, noise, copies int) clip {
	data := make([]byte, noise)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	data = append(mediatest.Photo{Name: name, Width: 32, Height: 32}.Bytes(v), data...)
	path := filepath.Join(v.TempDir(), name)
	hubtest.Must(v, os.WriteFile(path, data, 0o600))
	c := clip{file: hubtest.ReadFile(v, path), data: data}
	v.phone.Publish(c.file)
	c.Item = v.owner.Find(v.event, name)
	v.ask(c, copies)
	return c
}

func (v *venue) ask(c clip, copies int) {
	v.owner.Send(http.MethodPatch, c.Path(), hubtest.Fields{"replication": copies}).Expect(http.StatusOK)
}

// awaitCopies waits until a clip's copies are at the numbered access points and
// nowhere else. A copy on a phone that is away is at -1, and the server rack's at -2.
func (v *venue) awaitCopies(c clip, at ...int) {
	v.Helper()
	want := make([]string, len(at))
	for i, n := range at {
		want[i] = map[int]string{away: media.PhoneRack, server: media.ServerRack}[n]
		if n >= 0 {
			want[i] = media.PhoneRack + "/" + strings.ReplaceAll(accessPoint(n), ":", "")
		}
	}
	slices.Sort(want)
	v.organiser.Await(c.Item, fmt.Sprint("at ", want), func(it hubtest.Item) bool {
		return slices.Equal(slices.Sorted(strings.FieldsSeq(it.Racks())), want)
	})
}

const away, server = -1, -2

func (v *venue) expectReadable(c clip) {
	v.Helper()
	if got := v.organiser.Get(c.Content()).Expect(http.StatusOK); got.Err != nil || !bytes.Equal(got.Body, c.data) {
		v.Fatalf("%s came back changed: %v", c.Name, got.Err)
	}
}

// lender is a phone with a real vault, whose conduct a test can change at any time.
type lender struct {
	*hubtest.Phone
	honest     phonelink.Lender
	keep, send atomic.Pointer[conduct]
	kept       atomic.Int64 // bytes
}

// conduct answers a request, with or without doing as it was asked.
type conduct func(ctx context.Context, honestly func() error) error

func (v *venue) lender(at int, quota int64) *lender {
	l := &lender{Phone: hubtest.NewPhone(v.T)}
	l.Status.AccessPoint = accessPoint(at)
	return l.lend(quota)
}

func (l *lender) lend(quota int64) *lender {
	l.honest = l.Lend(quota).Lender
	l.Lender = l
	return l
}

func (l *lender) join(v *venue) *lender {
	l.Connect(v.event)
	return l
}

func (l *lender) awaitFiles(t *testing.T, n int) {
	t.Helper()
	hubtest.Eventually(t, fmt.Sprint("a lender has ", n, " files"), func() bool { return len(l.LentFiles()) == n })
}

func behave(ctx context.Context, c *conduct, honestly func() error) error {
	if c == nil {
		return honestly()
	}
	return (*c)(ctx, honestly)
}

func (l *lender) Loans() ([]phonelink.Loan, error)        { return l.honest.Loans() }
func (l *lender) EraseLoan(name phonelink.LoanName) error { return l.honest.EraseLoan(name) }

func (l *lender) Keep(ctx context.Context, name phonelink.LoanName, offset, size int64, data io.Reader) error {
	return behave(ctx, l.keep.Load(), func() error {
		part, err := io.ReadAll(data)
		l.kept.Add(int64(len(part)))
		return errors.Join(err, l.honest.Keep(ctx, name, offset, size, bytes.NewReader(part)))
	})
}

func (l *lender) SendLoan(ctx context.Context, name phonelink.LoanName, span media.Extent, w io.Writer) error {
	return behave(ctx, l.send.Load(), func() error { return l.honest.SendLoan(ctx, name, span, w) })
}
