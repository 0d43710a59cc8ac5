package media

import "time"

// Facts are what a file says about itself. A zero field is unknown.
type Facts struct {
	Kind       Kind          `json:"kind"`
	Format     Format        `json:"format"`
	Start      time.Time     `json:"start,omitzero"` // when capture began
	TimeSource TimeSource    `json:"time_source,omitempty"`
	Duration   time.Duration `json:"duration,omitempty"`
	Width      int           `json:"width,omitempty"` // as displayed
	Height     int           `json:"height,omitempty"`
	Place      *Point        `json:"place,omitempty"`
	Device     string        `json:"device,omitempty"`

	// Codec is the video's: "h264", "hevc", "vp8", "vp9", "av1", "h263" or "mpeg4".
	Codec string `json:"codec,omitempty"`
	// HDR marks HLG, PQ and Dolby Vision video, which needs tone mapping.
	HDR bool `json:"hdr,omitempty"`
	// Exotic marks an MP4 whose sound is not AAC, or whose H.264 is beyond the High profile.
	Exotic bool `json:"exotic,omitempty"`
	// LiveID is shared by the still and the clip of a Live Photo.
	LiveID string `json:"live_id,omitempty"`

	// The rest serve whoever has the file in hand, and are neither sent nor stored.
	Layout Layout `json:"-"`
	// Screenshot marks a picture whose tags say that it is one.
	Screenshot bool `json:"-"`
	// OpenEnded marks a file that cannot show that it is finished, such as a
	// recording that states no size.
	OpenEnded bool `json:"-"`
}

// End returns when capture ended. For a photo it is Start.
func (f Facts) End() time.Time { return f.Start.Add(f.Duration) }

// Layout is what making a picture needs to know about the inside of a file.
type Layout struct {
	// Orientation is the EXIF turn, 1 to 8, of a JPEG, PNG or WebP; 0 means 1.
	Orientation int
	// Thumbnail is the small JPEG that EXIF embeds, turned like the picture.
	Thumbnail Extent
}

// Extent is a run of bytes in a file.
type Extent struct{ Offset, Size int64 }

// TimeSource says where a capture time came from, and so how far to trust it.
type TimeSource string

// The sources of a capture time.
const (
	TimeTag      TimeSource = "tag"       // a capture tag that names its zone
	TimeTagGPS   TimeSource = "tag+gps"   // a wall-clock tag, its zone pinned by GPS time
	TimeLocal    TimeSource = "local"     // a wall-clock stamp, read in the event's zone
	TimeHeader   TimeSource = "header"    // the container's UTC stamp
	TimeGPS      TimeSource = "gps"       // a satellite's clock
	TimeName     TimeSource = "name"      // the file's name
	TimeNameDay  TimeSource = "name-day"  // the file's name, which gives only the day
	TimeModified TimeSource = "file-time" // the file holds no time: when the phone last wrote it
	TimeUpload   TimeSource = "upload"    // the file holds no time: when it reached the hub
	TimeStated   TimeSource = "stated"    // whoever uploaded it said, by the hub's clock
)

// ByDeviceClock reports whether the time is a reading of the phone's own
// clock, and so is wrong by as much as that clock is.
func (s TimeSource) ByDeviceClock() bool {
	return s != TimeGPS && s != TimeNameDay && s != TimeUpload && s != TimeStated
}
