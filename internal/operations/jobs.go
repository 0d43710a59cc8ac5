package operations

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/summarizer"
)

// namedLacks bounds the phones that a run lists. It counts them all.
const namedLacks = 100

// Jobs is the summarizer's recent work.
type Jobs struct {
	Backlog  []Owed    `json:"backlog" doc:"The sites with tasks, the longest list first"`
	Runs     []Run     `json:"runs" doc:"The last 20 that had work, the latest first"`
	Attempts []Attempt `json:"attempts" doc:"The last 500 maps of each job, in the order in which they began"`
	// RunsEnded counts from the hub's start, as do the tallies.
	RunsEnded int                                  `json:"runs_ended"`
	tallies   map[summarizer.Kind]summarizer.Tally // for the metrics
}

// Site is where maps run.
type Site struct {
	Phone media.PhoneID `json:"phone,omitempty" doc:"Absent for the hub"`
	Guest string        `json:"guest,omitempty" doc:"The name of the phone's owner"`
	Lent  bool          `json:"lent,omitempty" doc:"It is the hub, fetching from lent copies"`
}

func siteOf(id media.PhoneID) Site {
	if catalog.OnHub(id) {
		return Site{Lent: id == catalog.Lenders}
	}
	return Site{Phone: id}
}

// Owed is the tasks that wait at a site.
type Owed struct {
	Site
	Tasks int  `json:"tasks"`
	Here  bool `json:"here"`
}

// Run is a round of maps that has ended.
type Run struct {
	Number  int       `json:"number"`
	Began   time.Time `json:"began"`
	Ended   time.Time `json:"ended"`
	Lacking int       `json:"lacking" doc:"How many sites still owed results"`
	Lacks   []Lack    `json:"lacks" doc:"Up to 100 of them"`
}

// Lack is a site that a run did without.
type Lack struct {
	Site
	Why summarizer.Absence `json:"why" enum:"away,resting,slow"`
}

// Attempt is one map.
type Attempt struct {
	Site
	Job     string            `json:"job"`
	StandIn bool              `json:"stand_in" doc:"It ran on another copy than the one that was published"`
	Began   time.Time         `json:"began"`
	Ended   time.Time         `json:"ended,omitzero"`
	Ending  summarizer.Ending `json:"ending" enum:"running,done,unable,interrupted,failed"`
}

// jobs takes the names of the phones that are here, and looks up the others.
func (m *Monitor) jobs(ctx context.Context, here map[media.PhoneID]string) (j Jobs, err error) {
	backlog, err := m.Catalog.Backlog(ctx)
	if err != nil {
		return j, err
	}
	progress := m.Board.Progress()
	j = Jobs{Backlog: []Owed{}, Runs: []Run{}, Attempts: []Attempt{}, tallies: progress.Tallies}
	for id, tasks := range backlog {
		_, present := here[id]
		j.Backlog = append(j.Backlog, Owed{siteOf(id), tasks, present || catalog.OnHub(id)})
	}
	slices.SortFunc(j.Backlog, func(a, b Owed) int { return cmp.Or(b.Tasks-a.Tasks, cmp.Compare(a.Phone, b.Phone)) })
	for _, run := range slices.Backward(progress.Runs) {
		lacks := []Lack{}
		for _, id := range slices.Sorted(maps.Keys(run.Lacks))[:min(len(run.Lacks), namedLacks)] {
			lacks = append(lacks, Lack{siteOf(id), run.Lacks[id]})
		}
		j.Runs, j.RunsEnded = append(j.Runs, Run{run.Number, run.Began, run.Ended, len(run.Lacks), lacks}), max(j.RunsEnded, run.Number)
	}
	for _, a := range progress.Attempts {
		j.Attempts = append(j.Attempts, Attempt{siteOf(a.Site), a.Job, a.StandIn, a.Began, a.Ended, a.Ending})
	}
	return j, m.name(ctx, j.sites())
}

func (j *Jobs) sites() (sites []*Site) {
	for i := range j.Backlog {
		sites = append(sites, &j.Backlog[i].Site)
	}
	for _, run := range j.Runs {
		for i := range run.Lacks {
			sites = append(sites, &run.Lacks[i].Site)
		}
	}
	for i := range j.Attempts {
		sites = append(sites, &j.Attempts[i].Site)
	}
	return sites
}

func (m *Monitor) name(ctx context.Context, sites []*Site) error {
	ids := map[media.PhoneID]bool{}
	for _, site := range sites {
		ids[site.Phone] = true
	}
	names, err := m.Catalog.PhoneOwners(ctx, slices.Collect(maps.Keys(ids)))
	for _, site := range sites {
		site.Guest = names[site.Phone]
	}
	return err
}
