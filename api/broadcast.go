package api

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"hyraxtube/internal/broadcast"
	"hyraxtube/internal/media"
)

// registerBroadcast adds what a broadcaster and their wall do.
func (s *server) registerBroadcast() {
	on := func(method, path, id, summary string) huma.Operation {
		return op(method, "/events/{id}"+path, id, summary+" (broadcaster)")
	}
	huma.Register(s.spec, on("GET", "/desk", "getDesk", "List the best items, the marks and the cues"), onShow(s, desk))
	huma.Register(s.spec, created(on("POST", "/marks", "mark", "Mark an instant, and fetch its angles")), onShow(s, addMark))
	huma.Register(s.spec, on("DELETE", "/marks/{mark}", "unmark", "Remove a mark"), doOnShow(s, removeMark))
	huma.Register(s.spec, on("PUT", "/call", "callForClips", "Ask browser guests for their clips"), s.callForClips)
	huma.Register(s.spec, on("DELETE", "/call", "endCall", "Withdraw a call for clips"), s.endCall)
	huma.Register(s.spec, created(on("POST", "/cues", "cue", "Approve a stretch of an item for the wall")), onShow(s, addCue))
	huma.Register(s.spec, on("PATCH", "/cues/{cue}", "moveCue", "Move a cue in the queue"), doOnShow(s, moveCue))
	huma.Register(s.spec, on("DELETE", "/cues/{cue}", "stopCue", "Take a cue out of the queue or off the wall"), doOnShow(s, stopCue))
	huma.Register(s.spec, on("PUT", "/cues/{cue}/begin", "beginCue", "Put the next cue on air, as a wall"), doOnShow(s, beginCue))
	huma.Register(s.spec, on("PUT", "/cues/{cue}/played", "reportCue", "Say how much of a cue was played, as a wall"), doOnShow(s, reportCue))
	s.stream(excerptOp(on("GET", "/excerpt", "getExcerpt", "Get a stretch of an item as the wall plays it")), s.excerpt)
	huma.Register(s.spec, on("GET", "/wall", "getWall", "Follow what the wall shows"), onShow(s, wall))
	huma.Register(s.spec, on("PUT", "/wall/blackout", "setBlackout", "Black out the wall, or end that"), doOnShow(s, setBlackout))
	huma.Register(s.spec, created(on("POST", "/wall/invitations", "inviteByWall", "Make a short-lived join link")), s.inviteByWall)
	huma.Register(s.spec, on("GET", "/airlog", "getAirLog", "List what has been on the wall"), onShow(s, airLog))
	s.stream(airLogOp(on("GET", "/airlog.csv", "getAirLogCSV", "Download what has been on the wall")), s.airLogCSV)
}

// OfShow is embedded in the input of an operation on an event's show. huma
// passes over an embedded type that is not exported.
type OfShow struct {
	ID media.EventID `path:"id"`
}

func (in OfShow) event() media.EventID { return in.ID }

type showInput interface{ event() media.EventID }

// onShow makes a handler of what a broadcaster asks of their event's show.
func onShow[I showInput, O any](s *server, ask func(context.Context, broadcast.Show, I) (O, error)) func(context.Context, *I) (*reply[O], error) {
	return func(ctx context.Context, in *I) (*reply[O], error) {
		var body O
		show, err := s.library.Show(ctx, caller(ctx), (*in).event())
		if err == nil {
			body, err = ask(ctx, show, *in)
		}
		return respond(ctx, body, err)
	}
}

// doOnShow is onShow for an answer without a body.
func doOnShow[I showInput](s *server, do func(context.Context, broadcast.Show, I) error) func(context.Context, *I) (*struct{}, error) {
	return func(ctx context.Context, in *I) (*struct{}, error) {
		show, err := s.library.Show(ctx, caller(ctx), (*in).event())
		if err == nil {
			err = do(ctx, show, *in)
		}
		return done(ctx, err)
	}
}

type callForClips struct {
	At   time.Time `json:"at,omitzero" required:"false" doc:"The instant that clips are wanted of; now by default"`
	Text string    `json:"text,omitempty" doc:"Up to 140 characters"`
}

func (s *server) callForClips(ctx context.Context, in *struct {
	OfShow
	Body callForClips
},
) (*struct{}, error) {
	return done(ctx, s.library.CallForClips(ctx, caller(ctx), in.ID, in.Body.At, in.Body.Text))
}

func (s *server) endCall(ctx context.Context, in *OfShow) (*struct{}, error) {
	return done(ctx, s.library.EndCall(ctx, caller(ctx), in.ID))
}
