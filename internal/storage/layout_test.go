package storage

import (
	"testing"
	"time"

	"hyraxtube/internal/media"
)

func TestOnlyTheHubsOwnKeysAreRecognised(t *testing.T) {
	it := media.Item{ID: "abcd"}
	it.Event, it.Kind, it.Format = "e", media.Video, media.MP4
	text := LogTextKey("e", "guest", "phone", time.Unix(0, 0))
	for _, key := range []string{
		OriginalKey(it), text, SensorsKey(it), text + ".old", "copies/" + text, "event=e/sensors/text/notes.tsv",
		"copies/videos/ab/abcd.mp4", "event=e/videos/ab/abcd.old.mp4", "event=e/videos/ab/goal.mp4",
	} {
		if id := ItemOf(key); id != map[string]media.ItemID{OriginalKey(it): it.ID}[key] || IsLogText(key) != (key == text) {
			t.Errorf("%s: the item is %q, and a log's text is %t", key, id, IsLogText(key))
		}
	}
}
