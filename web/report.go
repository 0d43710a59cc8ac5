package web

import (
	"hyraxtube/internal/media"
)

// reporting is the viewer's form for a report, or the report that was made.
type reporting struct {
	Made *media.Report
	Form form
}

func (reporting) Reasons() []media.Reason { return media.Reasons }

// report tells the organisers what is wrong with an item.
func (s site) report(v *visit) error {
	f, err := v.readForm()
	if err != nil {
		return err
	}
	_, _, err = s.lib.Report(v.Context(), v.caller, v.itemID(), media.Reason(f.Get("reason")), f.Get("words"))
	if err == nil {
		return v.redirect(itemPath(v.itemID()) + "#report")
	}
	return s.watchAgain(v, err, func(page *watchPage) *form {
		page.Reporting.Form = f
		return &page.Reporting.Form
	})
}
