package api

import (
	"context"
	"time"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

type decision struct {
	ID      media.ItemID  `json:"id"`
	Review  media.Review  `json:"review" doc:"approved or hidden; in an undo, also pending or empty"`
	Caption string        `json:"caption,omitempty" doc:"The caption that was seen. An approval is refused if the item has another."`
	Was     *media.Review `json:"was,omitempty" doc:"The review that was seen. An approval is refused if the item has another."`
	Seen    string        `json:"seen,omitempty" doc:"In an undo, stands for the caption"`
	Reopen  time.Time     `json:"reopen,omitzero" required:"false" doc:"In an undo, reopens the reports made since"`
}

type decisionList struct {
	Decisions []decision `json:"decisions" doc:"Up to 200"`
}

type refusal struct {
	ID  media.ItemID `json:"id"`
	Why string       `json:"why"`
}

type reviewed struct {
	Undo    []decision `json:"undo" nullable:"false" doc:"One for each decision that was carried out. Send them as decisions to undo it."`
	Refused []refusal  `json:"refused" nullable:"false"`
}

func (s *server) review(ctx context.Context, in *struct {
	ID   media.EventID `path:"id"`
	Body decisionList
},
) (*reply[reviewed], error) {
	decisions := showEach(in.Body.Decisions, func(d decision) library.Decision {
		if d.Seen == "" {
			d.Seen = library.SeenOf(d.Caption)
		}
		return library.Decision{Item: d.ID, Review: d.Review, Seen: d.Seen, Was: d.Was, Reopen: d.Reopen}
	})
	outcomes, err := s.library.Review(ctx, caller(ctx), in.ID, decisions)
	result := reviewed{[]decision{}, []refusal{}}
	for _, o := range outcomes {
		if u := o.Undo; o.Refusal == nil {
			result.Undo = append(result.Undo, decision{ID: u.Item, Review: u.Review, Was: u.Was, Seen: u.Seen, Reopen: u.Reopen})
		} else {
			_, why := explain(ctx, o.Refusal)
			result.Refused = append(result.Refused, refusal{o.Item, why})
		}
	}
	return respond(ctx, result, err)
}

type openReport struct {
	Guest  string       `json:"guest" doc:"Who made it"`
	Reason media.Reason `json:"reason"`
	Words  string       `json:"words"`
	Made   time.Time    `json:"made"`
}

type queued struct {
	Item    item         `json:"item"`
	Reports []openReport `json:"reports" nullable:"false"`
}

type queue struct {
	Backlog library.Backlog `json:"backlog"`
	Items   []queued        `json:"items" nullable:"false"`
	Next    *int64          `json:"next" doc:"The next page's after"`
}

func (s *server) queue(ctx context.Context, in *struct {
	ID    media.EventID     `path:"id"`
	Queue library.QueueName `query:"queue" enum:"waiting,reported,hidden" default:"waiting"`
	Guest media.GuestID     `query:"guest" doc:"Only this guest's items"`
	After int64             `query:"after"`
},
) (*reply[queue], error) {
	q, err := s.library.Queue(ctx, caller(ctx), in.ID, in.Queue, in.Guest, in.After)
	items := showEach(q.Items, func(it library.Queued) queued {
		return queued{showBrief(it.Item), showEach(it.Reports, func(r media.Report) openReport {
			return openReport{r.GuestName, r.Reason, r.Words, r.Made}
		})}
	})
	return respond(ctx, queue{q.Backlog, items, orNull(q.Next)}, err)
}

func (s *server) reveal(ctx context.Context, in *byID[media.EventID]) (*reply[event], error) {
	e, err := s.library.Reveal(ctx, caller(ctx), in.ID)
	return respond(ctx, s.showEvent(ctx, e), err)
}
