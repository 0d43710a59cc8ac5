package phonelink

import (
	"net/url"
	"strings"

	"hyraxtube/internal/media"
)

// JoinURL is what an event's QR code holds. It is written BASE/join/CODE/KEY,
// which needs no quoting in a shell. A personal link is one too, written
// BASE/me/SECRET/KEY.
type JoinURL struct {
	Base   string // scheme and host, such as http://192.168.1.20:8080
	Code   string
	Secret string // in place of a Code
	Key    Fingerprint
}

func (j JoinURL) String() string {
	if j.Secret != "" {
		return j.Base + "/me/" + j.Secret + "/" + string(j.Key)
	}
	return j.Base + "/join/" + j.Code + "/" + string(j.Key)
}

// ParseJoinURL reads what String wrote.
func ParseJoinURL(s string) (JoinURL, error) {
	u, err := url.Parse(strings.TrimSpace(s))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return JoinURL{}, media.Errorf(media.ErrInvalid, "%q is not a join URL; copy the one on the event's QR card", s)
	}
	parts := strings.Split(strings.Trim(u.Path, "/"), "/")
	if len(parts) != 3 || parts[0] != "join" && parts[0] != "me" || len(parts[2]) != fingerprintLen {
		return JoinURL{}, media.Errorf(media.ErrInvalid, "%q is not a whole join URL; it should end in /join/CODE/KEY, or for a personal link /me/SECRET/KEY", s)
	}
	j := JoinURL{Base: u.Scheme + "://" + u.Host, Code: parts[1], Key: Fingerprint(strings.ToLower(parts[2]))}
	if parts[0] == "me" {
		j.Code, j.Secret = "", parts[1]
	}
	return j, nil
}
