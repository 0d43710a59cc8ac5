package phoneagent

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
)

// Status is what an agent has shared and held back.
type Status struct {
	Event     string    `json:"event"`
	Dir       string    `json:"dir"`
	Running   bool      `json:"running"`
	Connected bool      `json:"connected"`
	Until     time.Time `json:"until"` // when sharing new files ends, in the event's zone
	// ShareSensors says whether the hub may have the sensor log.
	ShareSensors bool         `json:"share_sensors"`
	Files        []FileStatus `json:"files"` // by path
}

// FileState is how far a file has got.
type FileState string

// The states of a file.
const (
	Shared  FileState = "shared"
	Waiting FileState = "waiting" // to be read by the agent
	Refused FileState = "refused" // by the hub
	Held    FileState = "held"
)

// FileStatus is one file, or an item that now has a copy only on the server rack.
type FileStatus struct {
	Name   string       `json:"name"`
	Path   string       `json:"path,omitempty"`
	State  FileState    `json:"state"`
	Reason rules.Reason `json:"reason,omitempty"`
	Detail string       `json:"detail,omitempty"` // the reason or refusal, in words
	// Item is set once the hub has said that it published the file.
	Item   media.ItemID `json:"item,omitempty"`
	Copies []string     `json:"copies,omitempty"` // racks
}

// ReadStatus reports on a state directory, whether or not its agent is running.
// What it says of the server rack is the hub's last word.
func ReadStatus(state string) (Status, error) {
	snap, err := readJoined(state)
	if err != nil {
		return Status{}, err
	}
	r := snap.Membership.Rules
	_, until := r.Span()
	s := Status{
		Event: r.Event.Name, Dir: r.Dir, Until: until.In(r.Event.Location()), Files: []FileStatus{},
		Running: snap.Running, Connected: snap.Running && snap.Membership.Connected, ShareSensors: r.ShareSensors,
	}
	items := map[media.Digest]ledger.Item{}
	for _, it := range snap.Items {
		items[it.Entry.Digest] = it
		if it.Entry.Gone && it.Notice.State == media.Live && it.Notice.OnServer {
			s.Files = append(s.Files, FileStatus{Name: it.Entry.Name, State: Shared, Item: it.Notice.Item, Copies: []string{media.ServerRack}})
		}
	}
	for path := range snap.Choices {
		s.Files = append(s.Files, FileStatus{Name: label(r.Dir, path), Path: path, State: Waiting})
	}
	for _, f := range snap.Files {
		if _, chosen := snap.Choices[f.Path]; !chosen && !f.Missing {
			s.Files = append(s.Files, statusOf(f, items[f.Digest], r.Dir))
		}
	}
	slices.SortFunc(s.Files, func(a, b FileStatus) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Name, b.Name))
	})
	return s, nil
}

func statusOf(f ledger.File, it ledger.Item, dir string) FileStatus {
	s := FileStatus{Name: label(dir, f.Path), Path: f.Path, State: Waiting}
	if it.Deleted() {
		f.Held = rules.Deleted
	}
	switch {
	case it.Shared() && it.Notice.Refusal != "":
		s.State, s.Detail = Refused, it.Notice.Refusal
	case it.Shared():
		s.State, s.Item, s.Copies = Shared, it.Notice.Item, []string{media.PhoneRack}
		if it.Notice.OnServer {
			s.Copies = append(s.Copies, media.ServerRack)
		}
		if _, err := os.Stat(f.Path); err != nil {
			s.Detail = "cannot be read just now: " + cause(err).Error()
		}
	case f.Held == rules.Unreadable:
		s.State, s.Reason, s.Detail = Held, f.Held, f.Problem
	case f.Held != rules.Share:
		s.State, s.Reason, s.Detail = Held, f.Held, f.Held.Explain()
	}
	return s
}

// file returns the status of the file at a path.
func (s Status) file(path string) FileStatus {
	i, found := slices.BinarySearchFunc(s.Files, path, func(f FileStatus, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return FileStatus{Detail: "the file is no longer there"}
	}
	return s.Files[i]
}
