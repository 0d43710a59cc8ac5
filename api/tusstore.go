package api

import (
	"context"
	"errors"
	"io"

	"github.com/tus/tusd/v2/pkg/handler"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

// tusStore shows tusd the uploads of whoever made the request.
type tusStore struct {
	library *library.Library
	locker  handler.Locker
}

func (s tusStore) NewUpload(ctx context.Context, info handler.FileInfo) (handler.Upload, error) {
	u, err := s.library.BeginUpload(ctx, caller(ctx), info.Size, info.MetaData)
	if err != nil {
		return nil, tusError(ctx, err)
	}
	answer := answerOf(ctx)
	answer.upload, answer.created = u, true
	return tusUpload{u}, nil
}

// GetUpload publishes a file that a crash or a fault left whole and no more.
// A client takes a full offset for success, so it must never hear one sooner.
func (s tusStore) GetUpload(ctx context.Context, id string) (handler.Upload, error) {
	u, err := s.library.Resume(ctx, caller(ctx), media.UploadID(id))
	if err == nil && !answerOf(ctx).cancels() {
		err = u.Publish(ctx)
	}
	if err != nil {
		return nil, tusError(ctx, err)
	}
	answerOf(ctx).upload = u
	return tusUpload{u}, nil
}

func (tusStore) AsTerminatableUpload(u handler.Upload) handler.TerminatableUpload {
	return u.(tusUpload)
}

func (s tusStore) NewLock(id string) (handler.Lock, error) { return &tusLock{store: s, id: id}, nil }

// tusLock is a lock that only an upload's owner can ask for, because asking
// cuts off the request that holds it.
type tusLock struct {
	store tusStore
	id    string
	held  handler.Lock
}

func (l *tusLock) Lock(ctx context.Context, requestUnlock func()) (err error) {
	if !answerOf(ctx).created {
		if _, err := l.store.library.Resume(ctx, caller(ctx), media.UploadID(l.id)); err != nil {
			return tusError(ctx, err)
		}
	}
	if l.held, err = l.store.locker.NewLock(l.id); err != nil {
		return err
	}
	// After any other failure tus-js-client would begin the file again.
	if l.held.Lock(ctx, requestUnlock) != nil {
		return handler.ErrFileLocked
	}
	return nil
}

func (l *tusLock) Unlock() error { return l.held.Unlock() }

type tusUpload struct{ *library.Resumable }

func (u tusUpload) GetInfo(context.Context) (handler.FileInfo, error) {
	return handler.FileInfo{ID: string(u.ID), Size: u.Size, Offset: u.Offset, MetaData: u.Metadata}, nil
}

func (u tusUpload) WriteChunk(ctx context.Context, offset int64, piece io.Reader) (int64, error) {
	if err := u.Append(ctx, piece); err != nil {
		return 0, tusError(ctx, err) // with 0, tusd does not go on to finish it
	}
	return u.Offset - offset, nil
}

func (u tusUpload) FinishUpload(ctx context.Context) error { return tusError(ctx, u.Publish(ctx)) }
func (u tusUpload) Terminate(ctx context.Context) error    { return tusError(ctx, u.Cancel(ctx)) }

func (tusUpload) GetReader(context.Context) (io.ReadCloser, error) { return nil, errors.ErrUnsupported }

// tusError returns err as tusd wants it. Given any other, tusd would answer 500 with its text.
func tusError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	status, message := explain(ctx, err)
	return handler.NewError("ERR_HUB", message, status)
}
