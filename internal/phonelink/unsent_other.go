//go:build !linux && !darwin

package phonelink

import "syscall"

// LimitUnsent does nothing where the system has no such setting.
func LimitUnsent(_, _ string, _ syscall.RawConn) error { return nil }
