package ffmpeg

import (
	"slices"
	"strings"
)

// VideoTrack returns the track that a player would show, if there is one.
func VideoTrack(tracks []Stream) (Stream, bool) { return choose(tracks, isVideo) }

// SoundTrack returns the track that a player would sound, if there is one.
func SoundTrack(tracks []Stream) (Stream, bool) { return choose(tracks, isSound) }

// choose returns the track of a kind that a player would: the first that is
// enabled or, failing that, the first.
func choose(tracks []Stream, is func(Stream) bool) (Stream, bool) {
	tracks = slices.DeleteFunc(slices.Clone(tracks), func(t Stream) bool { return !is(t) })
	if len(tracks) == 0 {
		return Stream{}, false
	}
	return tracks[max(slices.IndexFunc(tracks, func(t Stream) bool { return t.Disposition.Default != 0 }), 0)], true
}

func isVideo(t Stream) bool {
	return t.Type == "video" && t.Codec != "" && t.Disposition.Cover == 0
}

// isSound passes over what ffmpeg can name and not decode, such as an iPhone's spatial sound.
func isSound(t Stream) bool {
	decodable := []string{"aac", "opus", "vorbis", "mp3", "mp2", "amr_nb", "amr_wb", "qcelp", "alac", "flac", "ac3", "eac3"}
	return t.Type == "audio" && t.Channels > 0 && (slices.Contains(decodable, t.Codec) || strings.Contains(t.Codec, "pcm_"))
}
