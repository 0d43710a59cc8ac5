package main

import (
	"errors"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"hyraxtube/internal/cli"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/summarizer"
)

func summarize(t *testing.T, data string, args ...string) (stdout string, err error) {
	var out, ignored strings.Builder
	cmd := summarizeCommand()
	cmd.SetArgs(append(args, "--data", data))
	cmd.SetOut(&out)
	cmd.SetErr(&ignored)
	cmd.SilenceUsage = true
	err = cmd.ExecuteContext(t.Context())
	return out.String(), err
}

func editItem(t *testing.T, data string, it hubtest.Item, change func(*media.Item)) {
	tool, err := hub.OpenTool(t.Context(), data)
	hubtest.Must(t, err)
	defer tool.Close()
	_, err = tool.Catalog.Update(t.Context(), media.ItemID(it.ID), func(it *media.Item) error { change(it); return nil })
	hubtest.Must(t, errors.Join(err, tool.CatchUp(t.Context())))
}

func TestSummarizeWithTheHubRunningAndStopped(t *testing.T) {
	data := t.TempDir()
	organiser, stop := hubtest.Start(t, hub.Config{Data: data})
	event := organiser.CreateEvent(nil)
	upload := organiser.Join(event, "Row F").Upload(event, "file", mediatest.Photo{}.Write(t))
	it := organiser.Await(upload.Expect(http.StatusCreated).Item(), "rated", hubtest.Item.Rated)
	phone := hubtest.NewPhone(t).Connect(event)
	phone.Publish(hubtest.ReadFile(t, mediatest.Photo{Name: "kept.jpg", Start: it.Start}.Write(t)))
	organiser.Find(event, "kept.jpg")
	phone.HangUp()

	wipe := func(it *media.Item) { it.Rating = media.Rating{} }
	says := func(want string, args ...string) {
		t.Helper()
		if got, err := summarize(t, data, args...); err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %q, %v; want %q", args, got, err, want)
		}
	}
	searchShows := func(want ...hubtest.Item) {
		t.Helper()
		if got := organiser.Search(event, "min_quality=0").Items; len(got) != len(want) || len(got) > 0 && !reflect.DeepEqual(got, want) {
			t.Errorf("search shows %+v, want %+v", got, want)
		}
	}

	editItem(t, data, it, wipe)
	says(`{"id":"`+it.ID+`","event":"`+event.ID+`","name":"photo.jpg","outcome":"changed","quality":`, "--dry-run", "--json")
	searchShows()
	says("Rated 1 item: 1 changed, 0 unchanged. 0 failed.\nLeft out 1 item that only a phone holds.\n", "--event", event.Code)
	searchShows(it)
	says("Rated 1 item: 0 changed, 1 unchanged.", "--event", "Cup final")

	stop()
	editItem(t, data, it, wipe)
	says("Rated 1 item: 1 changed")
	organiser, _ = hubtest.Start(t, hub.Config{Data: data})
	searchShows(it)

	editItem(t, data, it, func(it *media.Item) { it.Size++ })
	if got, err := summarize(t, data); !errors.Is(err, cli.ErrReported) || !strings.Contains(got, "hyraxtube verify\n  "+it.ID+"  photo.jpg\n") {
		t.Errorf("with a copy of the wrong size: %q, %v", got, err)
	}

	for want, args := range map[string][]string{
		"embedded or yarn":               {"--engine", "spark"},
		"no event has":                   {"--event", "Replay"},
		"and not /elsewhere":             {"--rack", "/elsewhere"},
		"YARN can read only one in HDFS": {"--engine", "yarn"},
	} {
		if _, err := summarize(t, data, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}

func TestANameCannotDriveTheTerminal(t *testing.T) {
	var it media.Item
	it.Name = "a\x1b[2J\nb"
	var out strings.Builder
	writeSummary(&out, &summarizer.Archive{}, []summarizer.Verdict{{Item: &it, Outcome: summarizer.Failed, Cause: it.Name}}, false)
	if got := out.String(); strings.Count(got, "a [2J b\n") != 2 {
		t.Errorf("got %q", got)
	}
}
