package media

import (
	"errors"
	"fmt"
)

// The kinds of error that a user can cause or act on. Test for one with
// errors.Is. An error of no kind is a fault, whose text stays in the log.
var (
	ErrInvalid      = errors.New("invalid request")
	ErrUnreadable   = errors.New("unreadable file")
	ErrUnsupported  = errors.New("not possible on this device")
	ErrTooLarge     = errors.New("too large")
	ErrFull         = errors.New("no room")
	ErrConflict     = errors.New("too late")
	ErrNoCredential = errors.New("no valid credential")
	ErrForbidden    = errors.New("not allowed")
	ErrNotFound     = errors.New("not found")
	ErrAway         = errors.New("no copy is reachable")
	ErrTooFast      = errors.New("too many requests")
)

// Errorf returns an error of the given kind whose text, fit to show to a user,
// is the formatted message alone. It wraps what fmt.Errorf would.
func Errorf(kind error, format string, args ...any) error {
	return kindError{kind: kind, cause: fmt.Errorf(format, args...)}
}

type kindError struct{ kind, cause error }

func (e kindError) Error() string   { return e.cause.Error() }
func (e kindError) Unwrap() []error { return []error{e.kind, e.cause} }

// NoSuch returns ErrNotFound for an event, item or the like. What is missing
// and what is merely hidden get the same words.
func NoSuch(what string) error { return Errorf(ErrNotFound, "no such %s", what) }

// FaultOfFile reports whether an error will recur until the file changes.
func FaultOfFile(err error) bool { return errors.Is(err, ErrUnreadable) || errors.Is(err, ErrTooLarge) }
