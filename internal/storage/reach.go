package storage

// Reachable reports whether a file, if there is one, can be read now, as far as
// the rack knows without asking anyone. A rack on other machines says so with a
// method Down, and one that keeps some of another's files with a method Reachable.
func Reachable(rack Rack, key string) bool {
	switch rack := rack.(type) {
	case interface{ Reachable(key string) bool }:
		return rack.Reachable(key)
	case interface{ Down() error }:
		return rack.Down() == nil
	}
	return true
}
