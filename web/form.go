package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"hyraxtube/internal/media"
)

// maxForm bounds the body of a form that has no file.
const maxForm = 64 << 10

// form is what was typed into a form, and what is wrong with it.
type form struct {
	url.Values
	Problem string
}

// readForm reads a form that was posted.
func (v *visit) readForm() (form, error) {
	v.Body = http.MaxBytesReader(v.w, v.Body, maxForm)
	if err := v.ParseForm(); err != nil {
		return form{}, media.Errorf(media.ErrInvalid, "the form cannot be read: %w", err)
	}
	return form{Values: v.PostForm}, nil
}

// refuse notes on a form why it was not accepted, and returns the status with
// which to show it again.
func (v *visit) refuse(f *form, err error) (status int) {
	status, f.Problem = v.explain(err)
	return status
}

// field is one input of a form.
type field struct {
	Name, Value string
	AtFault     bool
}

// Field returns the input with a name. The library begins an error with the
// name of the parameter at fault.
func (f form) Field(name string) field {
	return field{name, f.Get(name), strings.HasPrefix(f.Problem, name+":")}
}

// Chose reports whether an option is among a field's values.
func (f form) Chose(name, option string) bool {
	return slices.Contains(strings.Split(strings.Join(f.Values[name], ","), ","), option)
}
