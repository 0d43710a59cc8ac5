package api

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"hyraxtube/internal/broadcast"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediahttp"
)

type wallView struct {
	Tag      string `json:"tag"`
	Name     string `json:"name" doc:"The event's"`
	Blackout bool   `json:"blackout"`
	OnAir    *cue   `json:"on_air,omitempty"`
	Next     *cue   `json:"next,omitempty" doc:"Its excerpt is ready to download"`
}

func wall(ctx context.Context, show broadcast.Show, in struct {
	OfShow
	Tag string `query:"tag" doc:"That of the last answer. The next then waits for a change, for up to 2 s."`
},
) (wallView, error) {
	w, err := show.Wall(ctx, in.Tag)
	return wallView{w.Tag(), w.Name, w.Blackout, showCue(w.OnAir), showCue(w.Next)}, err
}

type blackout struct {
	On bool `json:"on"`
}

func setBlackout(ctx context.Context, show broadcast.Show, in struct {
	OfShow
	Body blackout
},
) error {
	return show.SetBlackout(ctx, in.Body.On)
}

func beginCue(ctx context.Context, show broadcast.Show, in OfCue) error {
	return show.Begin(ctx, in.Cue)
}

type played struct {
	Played  float64       `json:"played" doc:"Seconds"`
	Outcome media.Outcome `json:"outcome,omitempty" doc:"finished or failed, either of which ends the cue"`
}

func reportCue(ctx context.Context, show broadcast.Show, in struct {
	OfCue
	Body played
},
) error {
	return show.Report(ctx, in.Cue, broadcast.Seconds(in.Body.Played), in.Body.Outcome)
}

type wallInvitation struct {
	URL     string    `json:"url"`
	Expires time.Time `json:"expires"`
	QRSide  int       `json:"qr_side" doc:"Of the URL's QR code, in modules"`
	QRPath  string    `json:"qr_path" doc:"Its dark modules, as an SVG path"`
}

func (s *server) inviteByWall(ctx context.Context, in *OfShow) (*reply[wallInvitation], error) {
	i, err := s.library.InviteByWall(ctx, caller(ctx), in.ID)
	return respond(ctx, wallInvitation{i.URL, i.Expires, i.QR.Side, i.QR.Path}, err)
}

type airing struct {
	Cue     media.CueID   `json:"cue"`
	Item    media.ItemID  `json:"item"`
	Cut     media.CutID   `json:"cut,omitempty" doc:"In place of item and guest"`
	Name    string        `json:"name" doc:"Empty once the item may not be shown"`
	Guest   string        `json:"guest"`
	In      float64       `json:"in"`
	Out     float64       `json:"out"`
	Auto    bool          `json:"auto"`
	Began   time.Time     `json:"began"`
	Played  *float64      `json:"played" doc:"Seconds; null if no wall has said"`
	Outcome media.Outcome `json:"outcome,omitempty" enum:"finished,stopped,blackout,withdrawn,failed,interrupted" doc:"Absent while it is on air"`
}

type airings struct {
	Airings []airing `json:"airings" nullable:"false" doc:"The latest first"`
}

func airLog(ctx context.Context, show broadcast.Show, _ OfShow) (airings, error) {
	log, err := show.AirLog(ctx, broadcast.Whole)
	return airings{showEach(log, func(a broadcast.Airing) airing {
		shown := airing{a.ID, a.Item, a.Cut, a.Name, a.GuestName, a.In.Seconds(), a.Out.Seconds(), a.Auto, a.Began, nil, a.Outcome}
		if a.Played != nil {
			shown.Played = new(a.Played.Seconds())
		}
		return shown
	})}, err
}

func airLogOp(o huma.Operation) huma.Operation {
	o.Responses = map[string]*huma.Response{"200": answer("The earliest first", "text/csv", binary)}
	return o
}

func (s *server) airLogCSV(w http.ResponseWriter, r *http.Request, id string) error {
	show, err := s.library.Show(r.Context(), caller(r.Context()), media.EventID(id))
	if err != nil {
		return err
	}
	log, err := show.AirLog(r.Context(), broadcast.Whole)
	if err == nil {
		mediahttp.StreamAttachment(w, r, "air-log.csv", "text/csv; charset=utf-8", func(w io.Writer) error { return show.WriteCSV(w, log) })
	}
	return err
}
