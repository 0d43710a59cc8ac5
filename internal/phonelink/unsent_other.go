//go:build !linux && !darwin

package phonelink

import "syscall"

// limitUnsent does nothing where the system has no such setting.
func limitUnsent(_, _ string, _ syscall.RawConn) error { return nil }
