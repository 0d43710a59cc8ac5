package ffmpeg

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"hyraxtube/internal/media"
)

// input is a way for ffmpeg to reach a job's bytes, and nothing else.
type input struct {
	args  []string
	stdin io.Reader
	// close returns once nothing reads the job's bytes any more.
	close func()
}

// open makes the job's input. It calls fail if the bytes cannot be read.
func (j Job) open(ctx context.Context, fail func(error)) (input, error) {
	if j.Stream != nil {
		return pipe(j.Stream, fail), nil
	}
	if file, ok := j.Source.(*media.File); ok {
		path, err := filepath.Abs(file.Name())
		// The prefix keeps a name such as "concat:a|b" or "-y" a name.
		return input{args: []string{"-protocol_whitelist", "file", "-i", "file:" + path}, close: func() {}}, err
	}
	return serve(ctx, j.Source, fail)
}

func pipe(stream func(io.Writer) error, fail func(error)) input {
	r, w := io.Pipe()
	var writer sync.WaitGroup
	writer.Go(func() {
		if err := stream(w); err != nil && !errors.Is(err, io.ErrClosedPipe) {
			fail(err)
		}
		_ = w.Close()
	})
	return input{
		args:  []string{"-protocol_whitelist", "pipe", "-i", "pipe:0"},
		stdin: r,
		close: func() { _ = r.Close(); writer.Wait() },
	}
}

// serve offers src on loopback, at a path that cannot be guessed, because
// ffmpeg must seek: an MP4's index often comes last.
func serve(ctx context.Context, src media.Source, fail func(error)) (input, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return input{}, fmt.Errorf("serve the file to ffmpeg: %w", err)
	}
	path, pieces := "/"+rand.Text(), &pieceServer{src: src, fail: fail}
	mux := http.NewServeMux()
	mux.Handle("GET "+path, pieces)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: timeLimit, WriteTimeout: timeLimit, IdleTimeout: time.Second}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) })
	return input{
		// With reconnect, ffmpeg asks for more when an answer stops short.
		args:  []string{"-protocol_whitelist", "http,tcp", "-reconnect", "1", "-i", "http://" + listener.Addr().String() + path},
		close: func() { _ = server.Close(); serving.Wait(); pieces.close() },
	}, nil
}

// pieceSize divides the size of a chunk, so no piece needs two from a phone.
const pieceSize = 128 << 10

// A pieceServer answers a request for "the rest of the file" with one piece of
// it. A full answer would fill the socket's buffers with megabytes that had
// crossed the air and that ffmpeg would never look at.
type pieceServer struct {
	fail func(error)

	mu  sync.Mutex // held while reading, so that close waits for that
	src media.Source
}

func (s *pieceServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var from int64
	_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &from) // no range means the start
	piece, size := s.read(from)
	if len(piece) == 0 {
		w.WriteHeader(http.StatusRequestedRangeNotSatisfiable)
		return
	}
	h := w.Header()
	h.Set("Connection", "close")
	h.Set("Content-Type", "application/octet-stream")
	h.Set("Content-Length", strconv.Itoa(len(piece)))
	h.Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", from, from+int64(len(piece))-1, size))
	w.WriteHeader(http.StatusPartialContent)
	_, _ = w.Write(piece) // ffmpeg hangs up when it seeks
}

// read returns the rest of the piece that from lies in, and the file's size.
func (s *pieceServer) read(from int64) (piece []byte, size int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.src == nil || from < 0 || from >= s.src.Size() {
		return nil, 0
	}
	piece = make([]byte, min(pieceSize-from%pieceSize, s.src.Size()-from))
	if n, err := s.src.ReadAt(piece, from); n < len(piece) {
		s.fail(err)
		return nil, 0
	}
	return piece, s.src.Size()
}

func (s *pieceServer) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.src = nil
}
