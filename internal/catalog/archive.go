package catalog

import (
	"context"
	"encoding/json"

	"hyraxtube/internal/media"
)

// ItemsOfEvents returns the live items of some events, in the order of their ids.
func (r reads) ItemsOfEvents(ctx context.Context, events []media.EventID) ([]media.Item, error) {
	list, err := json.Marshal(events)
	if err != nil {
		return nil, err
	}
	return r.items(ctx, `WHERE i.event IN (SELECT value FROM json_each(?)) AND i.state = 'live' ORDER BY i.id`, string(list))
}
