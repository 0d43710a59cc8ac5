package hub

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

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
	if has, err := access.HasOrganiser(ctx, c); err != nil || has || config.AdminToken != "" {
		return "", err
	}
	return access.ResetOrganiser(ctx, c)
}

// ResetOrganiser gives the organiser of the hub in dir a new credential, ends
// the old one, and returns the hub's local address. That hub may be running.
func ResetOrganiser(ctx context.Context, dir string) (url, credential string, err error) {
	path := filepath.Join(dir, catalogFile)
	if _, err := os.Stat(path); err != nil {
		return "", "", fmt.Errorf("%s is not a hub's data directory: %w", dir, err)
	}
	c, err := catalog.Open(ctx, path)
	if err != nil {
		return "", "", err
	}
	stored, err := c.Setting(ctx, urlSetting)
	if err == nil {
		credential, err = access.ResetOrganiser(ctx, c)
	}
	return string(stored), credential, errors.Join(err, c.Close())
}
