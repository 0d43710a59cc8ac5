package logshare

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"
)

// Watch asks a phone for its Offer.
type Watch struct {
	// Offset is how far the hub takes the phone's clock to be ahead. It places
	// readings in pages, and has no say in which are shared.
	Offset time.Duration
	// Wait has the phone answer only once its offer's Sum is not Known.
	Wait  bool
	Known Sum
}

// Offer lists the hours that have readings, in rising order.
type Offer []HourSum

// HourSum is the checksum of an hour.
type HourSum struct {
	Hour Hour
	Sum  Sum
}

// Sum returns the checksum of the whole log.
func (o Offer) Sum() Sum { return sum(Marshal(o)) }

// ParseOffer reads and checks what Marshal made of an Offer.
func ParseOffer(data []byte) (Offer, error) {
	size := binary.Size(HourSum{})
	o := make(Offer, len(data)/size)
	if _, err := binary.Decode(data, binary.LittleEndian, o); err != nil || len(data)%size != 0 {
		return nil, errors.New("the list of hours is cut off")
	}
	days := map[Hour]bool{}
	for i, h := range o {
		if h.Hour < 0 || i > 0 && h.Hour <= o[i-1].Hour {
			return nil, errors.New("the list of hours is out of order")
		}
		days[h.Hour/24] = true
	}
	if len(days) > MaxDays {
		return nil, fmt.Errorf("readings on %d days are over the limit of %d", len(days), MaxDays)
	}
	return o, nil
}

// Ask asks for the first few pages of an hour, from an index on, that are not
// as the hub has them.
type Ask struct {
	Offset time.Duration // as in Watch
	Hour   Hour
	From   uint8
	Have   Sums
}

// Marshal encodes a message whose parts have a fixed size.
func Marshal[M Watch | Ask | Offer | Sums | Outline](message M) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, message) // it fails only on other types
	return data
}

// MarshalPages encodes the answer to an Ask: for each page its index, length and data.
func MarshalPages(pages []Page) (data []byte) {
	for _, p := range pages {
		data = append(binary.AppendUvarint(append(data, byte(p.Index)), uint64(len(p.Data))), p.Data...)
	}
	return data
}

// ParsePages reads the answer to the Ask, and checks that it has only what was asked for.
func (a Ask) ParsePages(data []byte) (pages []Page, err error) {
	for from := int(a.From); len(data) > 0; {
		size, n := binary.Uvarint(data[1:])
		if n <= 0 || size > uint64(len(data)-1-n) {
			return nil, errors.New("a page is cut off")
		}
		p := Page{Hour: a.Hour, Index: int(data[0]), Data: data[1+n:][:size]}
		if p.Index < from || p.Index >= PagesPerHour || p.Sum() == a.Have[p.Index] {
			return nil, fmt.Errorf("page %d was not asked for", p.Index)
		}
		pages, from, data = append(pages, p), p.Index+1, data[1+n+len(p.Data):]
	}
	return pages, nil
}
