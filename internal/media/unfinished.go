package media

// Unfinished is the ErrAway for something that the hub is still making.
type Unfinished struct {
	Why      string
	Progress float64 // from 0 to 1
}

func (u *Unfinished) Error() string { return u.Why }
func (u *Unfinished) Unwrap() error { return ErrAway }
