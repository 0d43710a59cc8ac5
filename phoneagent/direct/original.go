package direct

import (
	"errors"
	"io"
	"net/http"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/media/mediahttp"
	"hyraxtube/phoneagent/fitness"
)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	// The grant is the only credential, so a page of any origin may use it.
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Expose-Headers", "*")
	if err := s.serveOriginal(w, r); err != nil {
		status, message := mediahttp.Explain(err)
		mediahttp.WriteProblem(w, status, message)
	}
}

// serveOriginal returns an error only if it has sent nothing. After a later
// one the answer falls short of its length, which closes the connection.
func (s *Server) serveOriginal(w http.ResponseWriter, r *http.Request) error {
	digest, leave, err := s.enter(r)
	if err != nil {
		return err
	}
	defer leave()
	file, err := s.ledger.Open(digest)
	if err != nil {
		return err
	}
	defer file.Close()
	hashes, err := s.ledger.Hashes(digest)
	if err != nil {
		return err
	}
	content := &verified{file: file, hashes: hashes, index: -1}
	err = mediahttp.StreamOriginal(w, r, s.ledger.Item(digest).Entry.Original, io.NewSectionReader(metered{content, s.fitness}, 0, file.Size()))
	if errors.Is(content.err, chunk.ErrMismatch) {
		leave()             // or dropping the item would cut the connection before the viewer is told why
		_ = s.doubt(digest) // if it fails, the next reader finds the same
	}
	if err != nil {
		return media.Errorf(media.ErrAway, "the file cannot be read just now")
	}
	return nil
}

// metered reads only while the owner's terms allow, and counts what it reads against them.
type metered struct {
	io.ReaderAt
	fitness *fitness.Monitor
}

func (m metered) ReadAt(p []byte, offset int64) (int, error) {
	if err := m.fitness.Withheld(); err != nil {
		return 0, err
	}
	n, err := m.ReaderAt.ReadAt(p, offset)
	m.fitness.Count(n)
	return n, err
}

// verified reads a file a chunk at a time, and gives out only chunks that match.
type verified struct {
	file   *media.File
	hashes chunk.Hashes
	index  int64 // of the chunk in data
	data   []byte
	err    error
}

func (v *verified) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) && v.err == nil {
		at := offset + int64(n)
		if at/chunk.Size != v.index {
			v.err = v.load(at / chunk.Size)
			continue
		}
		n += copy(p[n:], v.data[at%chunk.Size:])
	}
	return n, v.err
}

func (v *verified) load(index int64) error {
	if v.data == nil {
		v.data = make([]byte, chunk.Size)
	}
	span := chunk.Span(index, index+1, v.file.Size())
	v.index, v.data = index, v.data[:span.Size]
	if _, err := v.file.ReadAt(v.data, span.Offset); err != nil {
		return err
	}
	return v.hashes.Check(index, v.data)
}
