package library

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/pack"
)

// manifest says what an export holds. Its JSON is a format that others read.
type manifest struct {
	// Complete means that nothing is Missing.
	Complete bool        `json:"complete"`
	Event    media.Event `json:"event"`
	Exported time.Time   `json:"exported"`
	// LeftOut counts the originals that an export is not meant to hold.
	LeftOut struct {
		Private int `json:"private"`
		Hidden  int `json:"hidden"`
		Lost    int `json:"lost"`
	} `json:"left_out"`
	Missing []manifestEntry `json:"missing"`
	Files   []manifestEntry `json:"files"`
}

type manifestEntry struct {
	Path      string        `json:"path,omitempty"` // of a missing item, the file that is no good
	Why       string        `json:"why,omitempty"`  // it is missing
	ID        media.ItemID  `json:"id"`
	Name      string        `json:"name"`
	Guest     string        `json:"guest"`
	GuestID   media.GuestID `json:"guest_id"`
	Kind      media.Kind    `json:"kind"`
	Start     time.Time     `json:"start"`
	Caption   string        `json:"caption,omitempty"`
	Place     *media.Point  `json:"place,omitempty"`
	Review    media.Review  `json:"review,omitempty"`
	Rendition bool          `json:"rendition,omitempty"`
	Size      int64         `json:"size"`
	SHA256    string        `json:"sha256,omitempty"`
}

func newManifest(event media.Event) *manifest {
	return &manifest{Event: event, Missing: []manifestEntry{}, Files: []manifestEntry{}}
}

func newManifestEntry(it media.Item, event media.Event) manifestEntry {
	return manifestEntry{
		ID: it.ID, Name: it.Name, Guest: it.GuestName, GuestID: it.Owner, Kind: it.Kind, Start: it.Start.In(event.Location()),
		Caption: it.Caption, Place: it.OpenPlace(), Review: it.Review, Rendition: it.PlaceHidden, Size: it.Size,
	}
}

func (m *manifest) add(e manifestEntry) {
	if e.Why != "" {
		m.Missing = append(m.Missing, e)
	} else {
		m.Files = append(m.Files, e)
	}
}

// finish ends a zip with the manifest, as a table and then as JSON.
func (m *manifest) finish(z *pack.Zip, event media.Event) error {
	m.Complete, m.Exported = len(m.Missing) == 0, time.Now().In(event.Location()).Truncate(time.Second)
	w, err := z.Create(z.Name("manifest.csv"), m.Exported)
	if err != nil {
		return err
	}
	table := pack.NewCSV(w, "status", "path", "guest", "name", "kind", "start", "caption", "size", "sha256", "why", "id")
	for _, e := range slices.Concat(m.Missing, m.Files) {
		table.Row(e.status(), e.Path, e.Guest, e.Name, string(e.Kind), e.Start.Format(time.RFC3339), e.Caption,
			strconv.FormatInt(e.Size, 10), e.SHA256, e.Why, string(e.ID))
	}
	tableErr := table.Close()
	if w, err = z.Create(z.Name("manifest.json"), m.Exported); cmp.Or(tableErr, err) != nil {
		return cmp.Or(tableErr, err)
	}
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	if err := out.Encode(m); err != nil {
		return err
	}
	return z.Close()
}

func (e manifestEntry) status() string {
	switch {
	case e.Why != "":
		return "missing"
	case e.Rendition:
		return "rendition"
	}
	return "original"
}
