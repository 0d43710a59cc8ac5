package studio

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
)

// join makes the cut of its pieces. The shots are copied as they are.
func (c *cutting) join(ctx context.Context) (size int64, err error) {
	const listFile = "shots.txt"
	var list []byte
	for _, p := range c.pieces {
		if !p.sound {
			list = fmt.Appendf(list, "file ../%s\nduration %.0f\n", p.name(), p.Length().Seconds())
		}
	}
	if err := os.WriteFile(c.path(workDir, listFile), list, 0o600); err != nil {
		return 0, err
	}
	job := ffmpeg.Job{
		Demuxer: "s16le", Stream: c.writeMix, Before: rawSound,
		After: slices.Concat(words("-f concat -safe 0 -protocol_whitelist file -i file:%s -map 1:v -map 0:a -c:v copy -c:a aac -aac_coder fast -b:a %d",
			listFile, limits[Full].soundBits), bareMP4),
	}
	path := c.path(workDir, CutFile)
	if err = job.WriteFile(ctx, path, 1, func(time.Duration) {}); err == nil {
		err = finish(path, media.Video, c.cut.Length()-time.Second/2)
	}
	if media.FaultOfFile(err) {
		return 0, errors.New("join the shots: " + err.Error()) // they are the hub's own, so the fault is too
	} else if err != nil {
		return 0, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return info.Size(), c.keep(CutFile)
}
