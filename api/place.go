package api

import (
	"context"
	"time"

	"hyraxtube/internal/media"
)

func (s *server) placeItem(ctx context.Context, in *struct {
	ID   media.ItemID `path:"id"`
	Body media.Point
},
) (*reply[item], error) {
	it, err := s.library.Place(ctx, caller(ctx), in.ID, in.Body)
	return respond(ctx, showItem(it), err)
}

type clock struct {
	Now time.Time `json:"now"`
}

func (*server) getClock(context.Context, *struct{}) (*reply[clock], error) {
	return &reply[clock]{clock{time.Now().UTC()}}, nil
}
