package sensorlog

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io"
	"sort"
	"strings"
	"time"
)

// resume is a moment at which phyphox started to record. Its experiment time
// stands still during a pause, so each stretch has its own distance from 1970.
type resume struct{ experiment, system time.Duration }

func isTimeline(member *zip.File) bool {
	return strings.HasSuffix(strings.ToLower(member.Name), "meta/time.csv")
}

// applyTimeline dates a recording by phyphox's list of starts and pauses.
func applyTimeline(rec *recording, member *zip.File) error {
	r, err := member.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	resumes, err := readTimeline(newText(io.LimitReader(r, maxLine), 0, "", nil))
	if err != nil || len(resumes) == 0 {
		return err
	}
	rec.restamp(func(t time.Duration) time.Duration {
		later := sort.Search(len(resumes), func(i int) bool { return resumes[i].experiment > t })
		last := resumes[max(later-1, 0)]
		return last.system + t - last.experiment
	})
	return rec.tidy() // the phone's clock may have been set back during a pause
}

func readTimeline(r io.Reader) ([]resume, error) {
	lines := newLines(r)
	if !lines.next() {
		return nil, lines.err()
	}
	h := header{separator: ','}
	if i := bytes.IndexAny(lines.text, ",;\t"); i >= 0 {
		h.separator = lines.text[i]
	}
	h.columns = parseColumns(lines.text, h.separator)
	event, experiment, system := h.find("event"), h.find("experimenttime"), h.find("systemtime")

	var resumes []resume
	for lines.next() {
		cells := splitCells(nil, lines.text, h.separator)
		if !bytes.EqualFold(cellAt(cells, event), []byte("start")) {
			continue
		}
		elapsed, elapsedErr := parseCount(cellAt(cells, experiment), time.Second)
		unix, unixErr := parseCount(cellAt(cells, system), time.Second)
		if err := cmp.Or(elapsedErr, unixErr); err != nil {
			return nil, atLine(lines.number, err)
		}
		if dated(elapsed) || !dated(unix) {
			return nil, atLine(lines.number, errors.New("a START needs seconds from the start and a Unix time"))
		}
		resumes = append(resumes, resume{experiment: elapsed, system: unix})
	}
	return resumes, lines.err()
}
