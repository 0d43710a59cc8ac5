package hub_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func TestAPlanIsOnlyEverAPicture(t *testing.T) {
	organiser, _ := hubtest.Start(t, hub.Config{})
	e := organiser.CreateEvent(nil)
	guest, outsider := organiser.Join(e, "Row F"), organiser.Join(organiser.CreateEvent(nil), "guest-1")
	path := "/api/v1/events/" + e.ID + "/plan"
	put := func(c hubtest.Client, file []byte) hubtest.Response {
		return c.Do(http.MethodPut, path, bytes.NewReader(file))
	}
	asPNG := func(im image.Image) []byte {
		var file bytes.Buffer
		hubtest.Must(t, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, im))
		return file.Bytes()
	}
	photo := mediatest.Photo{Device: "Secret phone", Place: &media.Point{Lat: 1, Lon: 2}, Orientation: 6}.Bytes(t)

	put(organiser, photo).Problem(http.StatusBadRequest, "venue")
	editEvent(organiser, e, hubtest.Fields{"venue": media.Circle{Radius: 100}}).Expect(http.StatusOK)
	put(guest, photo).Problem(http.StatusForbidden)
	put(organiser, []byte(`<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>`)).Problem(http.StatusUnprocessableEntity, "JPEG, PNG or WebP")
	put(organiser, photo[:len(photo)/2]).Problem(http.StatusUnprocessableEntity)
	put(organiser, make([]byte, library.MaxPlanSize+1)).Problem(http.StatusRequestEntityTooLarge, "20 MB")
	put(organiser, asPNG(image.NewGray(image.Rect(0, 0, 8000, 5001)))).Problem(http.StatusRequestEntityTooLarge, "megapixels")
	guest.Get(path).Problem(http.StatusNotFound)

	put(organiser, photo).Expect(http.StatusOK)
	editEvent(organiser, e, hubtest.Fields{"plan": hubtest.Fields{"lat": 1, "lon": 2, "width": 80, "rotation": 30}}).Expect(http.StatusOK)
	webp, err := os.ReadFile(mediatest.FFmpeg(t, "plan.webp", "-f", "lavfi", "-i", "color=white:s=64x48", "-frames:v", "1"))
	hubtest.Must(t, err)
	for size, file := range map[image.Point][]byte{
		{240, 320}:  append(photo, "<script>Secret</script>"...),
		{2048, 100}: asPNG(image.NewNRGBA(image.Rect(0, 0, 4096, 200))), // clear, which must not turn black
		{64, 48}:    webp,
	} {
		var shown struct {
			Plan struct {
				URL             string
				Width, Rotation float64
			}
		}
		put(organiser, file).Expect(http.StatusOK).Decode(&shown)
		if shown.Plan.Width != 80 || shown.Plan.Rotation != 30 {
			t.Errorf("a new picture moved the plan: %+v", shown)
		}
		got := guest.Get(shown.Plan.URL).Expect(http.StatusOK)
		im, err := jpeg.Decode(bytes.NewReader(got.Body))
		hubtest.Must(t, err)
		_, green, _, _ := im.At(8, 24).RGBA()
		if im.Bounds().Size() != size || green < 0x2000 || bytes.Contains(got.Body, []byte("Secret")) || bytes.Contains(got.Body, []byte("Exif")) {
			t.Errorf("the plan of %v is %v, with green %#x: %.60q", size, im.Bounds(), green, got.Body)
		}
		guest.Get(path, "If-None-Match", got.Header.Get("ETag")).Expect(http.StatusNotModified)
	}
	outsider.Get(path).Problem(http.StatusNotFound)
	guest.Send(http.MethodDelete, path, nil).Problem(http.StatusForbidden)
	organiser.Send(http.MethodDelete, path, nil).Expect(http.StatusNoContent)
	guest.Get(path).Problem(http.StatusNotFound)
}

func TestAPlanSurvivesARestore(t *testing.T) {
	s := newScene(t, hub.Config{})
	path := "/api/v1/events/" + s.event.ID + "/plan"
	editEvent(s.organiser, s.event, hubtest.Fields{"venue": media.Circle{Radius: 100}}).Expect(http.StatusOK)
	s.organiser.Do(http.MethodPut, path, bytes.NewReader(mediatest.Photo{}.Bytes(t))).Expect(http.StatusOK)
	editEvent(s.organiser, s.event, hubtest.Fields{"name": "Replay"}).Expect(http.StatusOK)
	want := s.east.Get(path).Expect(http.StatusOK).Body
	rack := t.TempDir()
	hubtest.Must(t, os.CopyFS(filepath.Join(rack, "_catalog"), os.DirFS(filepath.Join(s.data, "rack", "_catalog"))))
	s.moveTo(t, hub.RestoreOptions{Data: t.TempDir(), Rack: rack})
	if !bytes.Equal(s.east.Get(path).Expect(http.StatusOK).Body, want) {
		t.Error("the plan is not what it was")
	}
}
