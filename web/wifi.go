package web

import (
	"strings"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

// wifiQR returns the code that joins a form's network, or nil if it names none.
func wifiQR(f form) (*library.QR, error) {
	if f.Get("network")+f.Get("password") == "" {
		return nil, nil
	}
	text, err := wifiText(f.Get("network"), f.Get("password"), f.Chose("hidden", "true"))
	if err != nil {
		return nil, err
	}
	code, err := library.NewQR(text)
	return &code, err
}

var wifiEscapes = strings.NewReplacer(`\`, `\\`, `;`, `\;`, `,`, `\,`, `:`, `\:`, `"`, `\"`)

// wifiText returns what a phone's camera takes as an offer to join a network.
// Spaces count in both a name and a password, so neither is trimmed.
func wifiText(network, password string, hidden bool) (string, error) {
	switch {
	case network == "" || len(network) > 32:
		return "", media.Errorf(media.ErrInvalid, "network: a Wi-Fi name has 1 to 32 letters, or fewer in some alphabets")
	case password != "" && (len(password) < 8 || len(password) > 64):
		return "", media.Errorf(media.ErrInvalid, "password: a Wi-Fi password has 8 to 64 characters")
	}
	text := "WIFI:T:nopass;S:" + wifiEscapes.Replace(network) + ";"
	if password != "" {
		text = "WIFI:T:WPA;S:" + wifiEscapes.Replace(network) + ";P:" + wifiEscapes.Replace(password) + ";"
	}
	if hidden {
		text += "H:true;"
	}
	return text + ";", nil
}
