package web

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediahttp"
)

// cookieLife is the longest that browsers keep a cookie.
const cookieLife = 400 * 24 * time.Hour

type signInPage struct{ Now, Next access.Caller }

// signIn moves a credential from the address bar to the cookie. If that would
// replace another, it asks first: a guest's cookie is all that ties them to
// their uploads. It also asks before making anyone a guest, since whoever sent
// the link would see what they then uploaded for themselves alone.
func (s site) signIn(v *visit) error {
	// The router's parameter is still escaped if the credential has a slash.
	credential := strings.TrimPrefix(v.URL.Path, "/signin/")
	next, err := s.lib.Gate.Identify(v.Context(), credential)
	if errors.Is(err, media.ErrNoCredential) {
		return media.Errorf(media.ErrNoCredential, "this sign-in link is incomplete, or has been replaced by a newer one")
	} else if err != nil {
		return err
	}
	if (!v.stranger() || !next.Organiser) && v.caller.Key != next.Key && v.Method != http.MethodPost {
		return v.render(http.StatusOK, "signin", signInPage{v.caller, next})
	}
	if err := s.remember(v, credential); err != nil {
		return err
	}
	if !next.Organiser && len(next.Guests) == 1 {
		return v.redirect(eventPath(next.Guests[0].Event))
	}
	return v.redirect("/")
}

// remember has the browser keep a credential.
func (s site) remember(v *visit, credential string) error {
	// Where guests use both schemes, one cookie must serve for the two. Behind a
	// proxy that is not trusted, only the public URL tells of HTTPS.
	both := s.lib.SecureURL != "" && s.lib.SecureURL != s.lib.PublicURL
	secure := !both && (mediahttp.ClientOf(v.Request).Scheme == "https" || s.lib.PublicURL == "https://"+v.Host)
	cookie := &http.Cookie{ //nolint:gosec // a venue's network is often plain HTTP, where a Secure cookie is dropped
		Name: s.lib.Gate.Cookie, Value: credential, Path: "/", MaxAge: int(cookieLife.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: secure,
	}
	if cookie.Valid() != nil {
		return media.Errorf(media.ErrInvalid, "a browser cannot keep this credential; choose one of letters and digits")
	}
	http.SetCookie(v.w, cookie)
	return nil
}
