package probe

import (
	"cmp"
	"math"
	"time"

	"hyraxtube/internal/media"
)

const ebmlMagic = "\x1a\x45\xdf\xa3"

// Matroska's element ids.
const (
	idHeader  = 0x1a45dfa3
	idDocType = 0x4282
	idSegment = 0x18538067
	idVoid    = 0xec

	idInfo     = 0x1549a966
	idTick     = 0x2ad7b1
	idDuration = 0x4489
	idDate     = 0x4461

	idTracks        = 0x1654ae6b
	idTrack         = 0xae
	idTrackType     = 0x83
	idCodec         = 0x86
	idVideo         = 0xe0
	idWidth         = 0xb0
	idHeight        = 0xba
	idDisplayWidth  = 0x54b0
	idDisplayHeight = 0x54ba
	idColour        = 0x55b0
	idTransfer      = 0x55ba
	idProjection    = 0x7670
	idRoll          = 0x7675

	idTags      = 0x1254c367
	idSimpleTag = 0x67c8
	idTagName   = 0x45a3
	idTagString = 0x4487

	idCluster     = 0x1f43b675
	idClusterTime = 0xe7
	idSimpleBlock = 0xa3
	idBlockGroup  = 0xa0
	idBlock       = 0xa1
	idBlockLength = 0x9b
)

// webmCodecs has H.264 and HEVC, which WebM does not allow, because Chrome
// records them into it.
var webmCodecs = map[string]string{
	"V_VP8": "vp8", "V_VP9": "vp9", "V_AV1": "av1", "V_MPEG4/ISO/AVC": "h264", "V_MPEGH/ISO/HEVC": "hevc",
}

func (e *evidence) readWebM(s span) error {
	segment := s.child(idSegment)
	if segment.size == 0 || segment.cut {
		return errCutOff
	}
	if doc := s.child(idHeader, idDocType).string(); doc != "webm" && doc != "matroska" {
		return errUnknown
	}
	var info, tracks, clusters span
	for el := range segment.elements() {
		if el.id == idCluster {
			clusters = segment.from(el.start - segment.off)
			break
		}
		switch el.id {
		case idInfo:
			info = el.span
		case idTracks:
			tracks = el.span
		case idTags:
			e.readWebMTags(el.span)
		}
	}
	if clusters.size == 0 || webmUnfilled(segment.span, tracks) {
		return errCutOff
	}
	e.Format, e.OpenEnded = media.WebM, segment.unsized
	if err := e.readWebMTracks(tracks); err != nil {
		return err
	}

	if date := info.child(idDate).number(); date != 0 {
		e.clocks.header = digital(time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(date)))
	}
	// Only a writer that came back to fill in the size knew the duration.
	length := info.child(idDuration).float()
	if known := length > 0 && !segment.unsized; !known {
		var ok bool
		if length, ok = clustersLength(clusters); !ok {
			return errCutOff
		}
	}
	tick := cmp.Or(info.child(idTick).number(), int64(time.Millisecond))
	e.Duration = time.Duration(max(-1, min(length*float64(tick), float64(2*maxDuration))))
	return nil
}

func (e *evidence) readWebMTracks(tracks span) error {
	const typeVideo, typeSound = 1, 2
	for t := range tracks.elements() {
		if t.id != idTrack {
			continue
		}
		switch t.child(idTrackType).number() {
		case typeSound:
			e.Kind = media.Audio
		case typeVideo:
			if e.Codec = webmCodecs[t.child(idCodec).string()]; e.Codec == "" {
				return unknown("Matroska with a video codec that WebM does not have")
			}
			video := t.child(idVideo).span
			e.Kind, e.HDR = media.Video, isHDR(video.child(idColour, idTransfer).number())
			e.Width, e.Height = webmSize(video)
			return nil
		}
	}
	if e.Kind == "" {
		return errNoTracks
	}
	return nil
}

// webmSize returns the displayed size. The display elements may be pixels or
// a mere ratio, so only their shape is taken.
func webmSize(video span) (width, height int) {
	side := func(id int64) int64 { return min(max(video.child(id).number(), 0), math.MaxInt32) }
	w, h := side(idWidth), side(idHeight)
	if dw, dh := cmp.Or(side(idDisplayWidth), w), cmp.Or(side(idDisplayHeight), h); dh > 0 {
		w = min((h*dw+dh/2)/dh, math.MaxInt32)
	}
	if roll := math.Abs(video.child(idProjection, idRoll).float()); roll > 45 && roll < 135 {
		w, h = h, w
	}
	return int(w), int(h)
}

func (e *evidence) readWebMTags(tags span) {
	for tag := range tags.elements() {
		for simple := range tag.elements() {
			if simple.id == idSimpleTag {
				e.tag(simple.child(idTagName).string(), simple.child(idTagString).string())
			}
		}
	}
}
