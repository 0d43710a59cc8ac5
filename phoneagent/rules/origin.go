package rules

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Everything here is in lower case.
var (
	// screenWords may stand anywhere in a path. Phones and laptops name
	// screenshots in their owner's language.
	screenWords = []string{
		"screenshot", "screen shot", "screen_shot", "screencap", "screen capture", "screencast",
		"screenrecord", "screen record", "screen_record", "screen-record", "rpreplay",
		"captura de pantalla", "capturas de pantalla", "captura de tela", "capture d’écran", "capture d'écran",
		"bildschirmfoto", "bildschirmaufnahme", "schermafbeelding", "снимок экрана", "截屏", "截图", "スクリーンショット", "스크린샷",
	}
	// messagingWords may stand anywhere in a path.
	messagingWords = []string{"whatsapp", "telegram", "wechat", "weixin", "micromsg", "kakaotalk", "snapchat", "threema"}
	// messagingFolders must be a folder's whole name, which spares "Finish line".
	messagingFolders = []string{
		"signal", "messenger", "messages", "messaging", "mms", "line", "viber", "discord", "slack", "skype", "qq", "zalo",
	}
	// messagingName matches what WhatsApp, Signal, Messenger, WeChat, Viber and
	// Telegram call a file that is saved from them.
	messagingName = regexp.MustCompile(
		`^([a-z]{3}-\d{8}-wa\d|signal-\d{4}-|received_\d|mmexport\d|viber_|(photo|video)_\d{4}-\d\d-\d\d_\d\d-)`)
)

// Origin returns the reason, if a path relative to the camera folder gives one,
// to think that the file is not the camera's.
func Origin(path string) Reason {
	path = strings.ToLower(filepath.ToSlash(path))
	inPath := func(word string) bool { return strings.Contains(path, word) }
	parts := strings.Split(path, "/")
	folders, name := parts[:len(parts)-1], parts[len(parts)-1]
	switch {
	case path == "" || strings.Contains("/"+path, "/."): // above the folder, or hidden in it
		return Unchosen
	case slices.ContainsFunc(screenWords, inPath):
		return Screenshot
	case slices.ContainsFunc(messagingWords, inPath), messagingName.MatchString(name),
		slices.ContainsFunc(folders, func(f string) bool { return slices.Contains(messagingFolders, f) }):
		return Messaging
	}
	return Share
}
