package phonelink

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"

	"hyraxtube/internal/media"
)

// MaxLoans is the most copies that a phone keeps for other guests.
const MaxLoans = 10_000

// LoanName is all that a phone knows such a copy by.
type LoanName [16]byte

func (n LoanName) String() string { return hex.EncodeToString(n[:]) }

// ParseLoanName reads what String writes.
func ParseLoanName(s string) (LoanName, error) {
	name, err := hex.DecodeString(s)
	if err != nil || len(name) != len(LoanName{}) {
		return LoanName{}, media.NoSuch("copy")
	}
	return LoanName(name), nil
}

// Loan is an encrypted copy on a phone, whole or not.
type Loan struct {
	Name LoanName
	Held int64 // bytes
}

// Lender is what a hub can ask of a Phone that is able to lend storage. A copy
// that it does not have is media.ErrNotFound, and while its owner's terms
// forbid a transfer that is media.ErrAway.
type Lender interface {
	Loans() ([]Loan, error)
	// Keep replaces all of a copy from an offset on with data, durably. Size is
	// what the copy will come to, and it is media.ErrFull if that will not fit.
	Keep(ctx context.Context, name LoanName, offset, size int64, data io.Reader) error
	// SendLoan writes a range of a copy to w.
	SendLoan(ctx context.Context, name LoanName, span media.Extent, w io.Writer) error
	// EraseLoan succeeds, too, if there is no such copy.
	EraseLoan(name LoanName) error
}

// Loans lists the copies that the phone keeps for other guests.
func (c *Client) Loans(ctx context.Context) ([]Loan, error) {
	each := binary.Size(Loan{})
	body, err := c.fetch(ctx, http.MethodGet, "/loans", nil, int64(MaxLoans*each))
	if errors.Is(err, media.ErrNotFound) { // it is no Lender
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	loans := make([]Loan, len(body)/each)
	_, err = binary.Decode(body, binary.LittleEndian, loans)
	return loans, err
}

// Keep sends a part of a copy, and returns once the phone has it on its disk.
func (c *Client) Keep(ctx context.Context, name LoanName, offset, size int64, data io.Reader) error {
	_, err := c.fetch(ctx, http.MethodPut, fmt.Sprintf("/loans/%s?offset=%d&size=%d", name, offset, size), data, 0)
	return err
}

// ReadLoan returns a range of a copy. The caller closes it.
func (c *Client) ReadLoan(ctx context.Context, name LoanName, span media.Extent) (io.ReadCloser, error) {
	return c.read(ctx, "/loans/"+name.String(), span)
}

// EraseLoan has the phone erase a copy.
func (c *Client) EraseLoan(ctx context.Context, name LoanName) error {
	_, err := c.fetch(ctx, http.MethodDelete, "/loans/"+name.String(), nil, 0)
	return err
}

func routeLoans(mux *http.ServeMux, lender Lender) {
	mux.HandleFunc("GET /loans", func(w http.ResponseWriter, _ *http.Request) {
		if loans, err := lender.Loans(); begin(w, err) {
			_ = binary.Write(w, binary.LittleEndian, loans)
		}
	})
	route := func(method string, answer func(w io.Writer, r *http.Request, name LoanName) error) {
		mux.HandleFunc(method+" /loans/{name}", func(w http.ResponseWriter, r *http.Request) {
			body := &lazyAnswer{w: w}
			name, err := ParseLoanName(r.PathValue("name"))
			if err == nil {
				err = answer(body, r, name)
			}
			if !body.begun { // otherwise the hub notices a short answer
				begin(w, err)
			}
		})
	}
	route("PUT", func(_ io.Writer, r *http.Request, name LoanName) error {
		return lender.Keep(r.Context(), name, number(r, "offset"), number(r, "size"), r.Body)
	})
	route("GET", func(w io.Writer, r *http.Request, name LoanName) error {
		return lender.SendLoan(r.Context(), name, media.Extent{Offset: number(r, "offset"), Size: number(r, "size")}, w)
	})
	route("DELETE", func(_ io.Writer, _ *http.Request, name LoanName) error { return lender.EraseLoan(name) })
}

// lazyAnswer begins an answer with its first byte.
type lazyAnswer struct {
	w     http.ResponseWriter
	begun bool
}

func (a *lazyAnswer) Write(p []byte) (int, error) {
	a.begun = a.begun || begin(a.w, nil)
	return a.w.Write(p)
}
