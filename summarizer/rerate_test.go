package summarizer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/storage"
)

func (v Verdict) want(t *testing.T, outcome Outcome, source media.QualitySource, cause string) {
	t.Helper()
	if v.Outcome != outcome || v.Rating.Source != source || !strings.Contains(v.Cause, cause) {
		t.Errorf("got %s, %+v, %q; want %s, from %q, %q", v.Outcome, v.Rating, v.Cause, outcome, source, cause)
	}
}

func photo(t *testing.T, name string) string { return mediatest.Photo{Name: name}.Write(t) }

func clip(t *testing.T, name string) string {
	return mediatest.Clip{Name: name, Start: kickOff}.Write(t)
}

func TestBothEnginesGiveTheSameVerdicts(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	const odd = "a\tb\n\"$(c)\" 'd'.jpg"
	s.add(photo(t, odd), media.Rating{})
	s.add(photo(t, "wrong.jpg"), wrong)
	s.add(clip(t, "plain.mp4"), wrong)
	s.add(clip(t, "phone-rated.mp4"), sensed)
	s.addLog(s.add(clip(t, "logged.mp4"), sensed), mediatest.Log(t, kickOff, 0.2, 2))
	must(t, s.rack.Remove(ctx, storage.OriginalKey(s.add(photo(t, "lost.jpg"), wrong))))
	must(t, s.rack.Put(ctx, storage.OriginalKey(s.add(photo(t, "short.jpg"), wrong)), strings.NewReader("x")))
	must(t, s.rack.Put(ctx, storage.SensorsKey(s.add(clip(t, "bad-log.mp4"), sensed)), strings.NewReader("x")))
	zeroed := s.add(clip(t, "zeroed.mp4"), wrong)
	must(t, s.rack.Put(ctx, storage.OriginalKey(zeroed), bytes.NewReader(make([]byte, zeroed.Size))))

	archive := s.list()
	head, _ := s.catalog.Head()
	embedded := s.rerate(archive, s.embedded(), true)
	if after, _ := s.catalog.Head(); after != head || !reflect.DeepEqual(s.list().Items, archive.Items) {
		t.Error("a dry run changed the catalog")
	}
	streamed := s.rerate(archive, Streaming(func(ctx context.Context, manifest []byte) ([]byte, error) {
		if bytes.Contains(manifest, []byte(".jpg")) {
			t.Errorf("the manifest holds a name:\n%s", manifest)
		}
		return s.pipeline(ctx, manifest)
	}), false)
	for name, want := range embedded {
		got := streamed[name]
		if got.Outcome != want.Outcome || got.Cause != want.Cause || !got.Rating.Equal(want.Rating) || !s.now(*got.Item).Rating.Equal(want.Rating) {
			t.Errorf("%q: streamed %+v, embedded %+v", name, got, want)
		}
		if kept := got.Rating.Equal(got.Item.Rating); kept == (got.Outcome == Changed) {
			t.Errorf("%q is %s, from %+v to %+v", name, got.Outcome, got.Item.Rating, got.Rating)
		}
	}
	embedded[odd].want(t, Changed, media.Picture, "")
	embedded["wrong.jpg"].want(t, Changed, media.Picture, "")
	embedded["plain.mp4"].want(t, Changed, media.Picture, "")
	embedded["phone-rated.mp4"].want(t, Unchanged, media.Accelerometer, "")
	embedded["logged.mp4"].want(t, Changed, media.Accelerometer, "")
	embedded["lost.jpg"].want(t, Failed, media.Picture, "has lost its copy")
	embedded["short.jpg"].want(t, Failed, media.Picture, "has 1 bytes")
	embedded["bad-log.mp4"].want(t, Failed, media.Accelerometer, "the stored log")
	embedded["zeroed.mp4"].want(t, Failed, media.Picture, "unknown format")

	for name, v := range s.rerate(s.list(), s.embedded(), false) {
		if v.Outcome == Changed {
			t.Errorf("a second run changed %q", name)
		}
	}
}

func TestWhatIsDoneToAnItemWhileTheJobRunsStands(t *testing.T) {
	s := newStore(t)
	edited, deleted, erased := s.add(photo(t, "edited.jpg"), wrong), s.add(photo(t, "deleted.jpg"), wrong), s.add(photo(t, "erased.jpg"), wrong)
	relogged := s.add(clip(t, "relogged.mp4"), wrong)
	s.addLog(relogged, mediatest.Log(t, kickOff, 1, 1))

	archive := s.list()
	s.edit(edited, func(it *media.Item) { it.Caption, it.Visibility = "Goal", media.Private })
	s.edit(relogged, func(it *media.Item) { it.Rating = sensed })
	s.edit(deleted, (*media.Item).Delete)
	s.edit(erased, (*media.Item).Delete)
	must(t, storage.RemoveItem(t.Context(), s.rack, erased))
	got := s.rerate(archive, s.embedded(), false)

	if it := s.now(edited); it.Caption != "Goal" || it.Visibility != media.Private || it.Rating.Equal(wrong) {
		t.Errorf("the edited item is %+v", it)
	}
	if it := s.now(relogged); !it.Rating.Equal(sensed) {
		t.Errorf("the hub's newer rating gave way to %+v", it.Rating)
	}
	got["deleted.jpg"].want(t, Deleted, "", "")
	got["erased.jpg"].want(t, Deleted, "", "")
	if n := len(s.list().Items); n != 2 {
		t.Errorf("%d items are live, want 2", n)
	}
}

func TestAMachineWithoutFFmpegIsNamedAndSpoilsNothing(t *testing.T) {
	s := newStore(t)
	plain := s.add(clip(t, "plain.mp4"), wrong)
	s.add(clip(t, "phone-rated.mp4"), sensed)
	s.addLog(s.add(clip(t, "logged.mp4"), wrong), mediatest.Log(t, kickOff, 1, 1))
	s.add(photo(t, "photo.jpg"), wrong)
	host, err := os.Hostname()
	must(t, err)
	t.Setenv("PATH", "")

	got := s.rerate(s.list(), Streaming(s.pipeline), false)
	got["plain.mp4"].want(t, Failed, media.Picture, "on "+host+": ffmpeg is not installed")
	got["phone-rated.mp4"].want(t, Unchanged, media.Accelerometer, "")
	got["logged.mp4"].want(t, Changed, media.Accelerometer, "")
	got["photo.jpg"].want(t, Changed, media.Picture, "")
	if rating := s.now(plain).Rating; !rating.Equal(wrong) {
		t.Errorf("its rating became %+v", rating)
	}
}

// refusing is a rack that is down for the keys that have some text.
type refusing struct {
	storage.Rack
	text string
}

func (r refusing) Open(ctx context.Context, key string) (storage.File, error) {
	if strings.Contains(key, r.text) {
		return nil, fmt.Errorf("%w: no permission", storage.ErrDown)
	}
	return r.Rack.Open(ctx, key)
}

func TestOnlyARackThatIsWhollyDownEndsTheRun(t *testing.T) {
	s := newStore(t)
	s.add(photo(t, "open.jpg"), wrong)
	barred := s.add(photo(t, "barred.jpg"), wrong)

	if verdicts, err := s.list().Rerate(t.Context(), Embedded(refusing{s.rack, ""}, func(int) {}), false); !errors.Is(err, storage.ErrDown) || len(verdicts) > 0 {
		t.Errorf("got %+v, %v", verdicts, err)
	}
	got := s.rerate(s.list(), Embedded(refusing{s.rack, string(barred.ID)}, func(int) {}), false)
	got["open.jpg"].want(t, Changed, media.Picture, "")
	got["barred.jpg"].want(t, Failed, media.Picture, "no permission")
}

func TestAnInterruptedRunKeepsWhatItHasDone(t *testing.T) {
	s := newStore(t)
	for i := range 200 {
		s.add(mediatest.Photo{Name: fmt.Sprint(i), Width: 16, Height: 16}.Write(t), wrong)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	verdicts, err := s.list().Rerate(ctx, Embedded(s.rack, func(int) { interrupt() }), false)
	if !errors.Is(err, context.Canceled) || len(verdicts) == 0 || len(verdicts) == 200 {
		t.Fatalf("got %d verdicts and %v", len(verdicts), err)
	}
	for _, v := range verdicts {
		if v.Outcome != Changed || s.now(*v.Item).Rating.Equal(wrong) {
			t.Errorf("got %+v", v)
		}
	}
}

func TestNoItemGoesUnaccountedFor(t *testing.T) {
	s := newStore(t)
	s.add(photo(t, "photo.jpg"), wrong)
	answer := func(f func(manifest []byte) []byte) Engine {
		return Streaming(func(_ context.Context, manifest []byte) ([]byte, error) { return f(manifest), nil })
	}

	s.rerate(s.list(), answer(func([]byte) []byte { return nil }), false)["photo.jpg"].want(t, Failed, media.Picture, "its task failed")
	s.rerate(s.list(), answer(func(manifest []byte) []byte {
		var out bytes.Buffer
		must(t, FailLines(bytes.NewReader(manifest), &out, errors.New("no\nNameNode")))
		return out.Bytes()
	}), false)["photo.jpg"].want(t, Failed, media.Picture, "no NameNode")

	for name, engine := range map[string]Engine{
		"cut off": answer(func(manifest []byte) []byte { return manifest[:len(manifest)/2] }),
		"twice":   answer(func(manifest []byte) []byte { return bytes.Repeat(manifest, 2) }),
	} {
		if _, err := s.list().Rerate(t.Context(), engine, false); err == nil {
			t.Errorf("output that is %s was taken", name)
		}
	}
}
