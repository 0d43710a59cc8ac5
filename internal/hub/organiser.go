package hub

import (
	"context"
	"errors"
	"log/slog"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
)

// urlSetting holds the local address that the hub last had, for sign-in links.
const urlSetting = "local-url"

// prepareSignIn returns a credential for the organiser if they have none yet.
func (h *Hub) prepareSignIn(ctx context.Context, config Config) (credential string, err error) {
	c := h.data.catalog
	if err := c.Write(ctx, func(tx *catalog.Tx) error { return tx.SetSetting(ctx, urlSetting, []byte(h.URL())) }); err != nil {
		return "", err
	}
	defer h.keeper.Settle(ctx)
	if has, err := access.HasOrganiser(ctx, c); err != nil || has || config.AdminToken != "" {
		return "", err
	}
	return access.ResetOrganiser(ctx, c)
}

// ResetOrganiser gives the organiser of the hub in dir a new credential, ends
// the old one, and returns the hub's local address. That hub may be running.
func ResetOrganiser(ctx context.Context, dir string) (url, credential string, err error) {
	tool, err := OpenTool(ctx, dir)
	if err != nil {
		return "", "", err
	}
	stored, err := tool.Catalog.Setting(ctx, urlSetting)
	if err == nil {
		credential, err = access.ResetOrganiser(ctx, tool.Catalog)
	}
	if err == nil {
		if err := tool.CatchUp(ctx); err != nil {
			slog.WarnContext(ctx, "until the server rack hears of this, a hub restored from it takes the old link", "err", err)
		}
	}
	return string(stored), credential, errors.Join(err, tool.Close())
}
