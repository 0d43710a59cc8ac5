package phonelink

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

// GrantLife is how long a signed URL lasts.
const GrantLife = 10 * time.Minute

// Grant is the hub's permission to read one file straight from a phone.
type Grant struct {
	File    media.Digest
	Epoch   int64     // the item's, when the hub checked who may see it
	Expires time.Time // by the hub's clock, to the second
}

// SigningKey is the secret that a hub and a phone share for one call.
type SigningKey string

// Sign returns the URL at which the phone at addr honours g.
func (k SigningKey) Sign(addr netip.AddrPort, g Grant) *url.URL {
	return &url.URL{Scheme: "http", Host: addr.String(), Path: filePath(g.File), RawQuery: url.Values{
		"epoch":   {strconv.FormatInt(g.Epoch, 10)},
		"expires": {strconv.FormatInt(g.Expires.Unix(), 10)},
		"sig":     {k.signature(g)},
	}.Encode()}
}

// Verify returns the grant in a URL that Sign made, unless it has expired. The
// phone must still compare its epoch with that of the file's latest Notice.
func (k SigningKey) Verify(u *url.URL, hubNow time.Time) (Grant, error) {
	query := u.Query()
	file, fileErr := media.ParseDigest(strings.TrimPrefix(u.Path, "/files/"))
	epoch, epochErr := strconv.ParseInt(query.Get("epoch"), 10, 64)
	expires, expiresErr := strconv.ParseInt(query.Get("expires"), 10, 64)
	g := Grant{File: file, Epoch: epoch, Expires: time.Unix(expires, 0)}
	if k == "" || errors.Join(fileErr, epochErr, expiresErr) != nil || !hmac.Equal([]byte(query.Get("sig")), []byte(k.signature(g))) {
		return Grant{}, media.Errorf(media.ErrForbidden, "this link is not valid; ask the hub for the item again")
	}
	if hubNow.After(g.Expires) {
		return Grant{}, media.Errorf(media.ErrForbidden, "this link has expired; ask the hub for the item again")
	}
	return g, nil
}

func (k SigningKey) signature(g Grant) string {
	mac := hmac.New(sha256.New, []byte(k))
	_, _ = fmt.Fprintln(mac, g.File, g.Epoch, g.Expires.Unix())
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
