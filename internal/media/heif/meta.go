package heif

import (
	"bytes"
	"slices"

	"hyraxtube/internal/media"
)

// maxItems bounds the items of a file, and so its tiles: 512-pixel tiles cover
// media.MaxPixels with about 1,200.
const maxItems = 8192

// meta is a parsed meta box.
type meta struct {
	primary    uint64
	items      map[uint64]*item
	order      []uint64 // of the items, as the file lists them
	properties []property
}

// An item is one entry of a HEIF file: a picture, a tile or a metadata block.
type item struct {
	kind, contentType string
	data              location
	refs              map[string][]uint64 // by type of reference
	properties        []uint64            // one-based, in the order that they apply
}

type property struct {
	kind    string
	content []byte
}

// describes reports whether a metadata item is about the picture, which it is
// unless it names another.
func (it *item) describes(picture uint64) bool {
	return len(it.refs["cdsc"]) == 0 || slices.Contains(it.refs["cdsc"], picture)
}

func parseMeta(src media.Source, box []byte) (*meta, error) {
	c := &cursor{rest: box}
	c.fullBox()
	boxes := map[string]*cursor{"pitm": {}, "iinf": {}, "iloc": {}, "iprp": {}, "iref": {}, "idat": {}}
	for kind, box := range c.boxes() {
		if boxes[kind] != nil {
			boxes[kind] = box
		}
	}
	m := &meta{items: map[uint64]*item{}}
	version, _ := boxes["pitm"].fullBox()
	m.primary = boxes["pitm"].wide(version > 0)
	m.readKinds(boxes["iinf"])
	m.readLocations(boxes["iloc"], src, bytes.NewReader(boxes["idat"].rest))
	m.readProperties(boxes["iprp"])
	if len(boxes["iref"].rest) > 0 {
		m.readReferences(boxes["iref"])
	}
	for _, box := range boxes {
		if box.short {
			return nil, errDamaged
		}
	}
	return m, nil
}

// item returns the item with an id or, if the file lists none, an empty one.
func (m *meta) item(id uint64) *item {
	if it := m.items[id]; it != nil {
		return it
	}
	return &item{refs: map[string][]uint64{}}
}

func (m *meta) readKinds(iinf *cursor) {
	version, _ := iinf.fullBox()
	iinf.wide(version > 0)
	for _, infe := range iinf.boxes() {
		version, _ := infe.fullBox()
		if version < 2 || len(m.order) == maxItems {
			continue
		}
		id := infe.wide(version > 2)
		infe.uint(2) // protection
		it := m.item(id)
		it.kind = string(infe.take(4))
		infe.text() // name
		it.contentType = infe.text()
		if m.items[id] == nil {
			m.items[id], m.order = it, append(m.order, id)
		}
	}
}

func (m *meta) readLocations(iloc *cursor, file, idat media.Source) {
	version, _ := iloc.fullBox()
	sizes := iloc.uint(2)
	offsetSize, lengthSize, baseSize, indexSize := sizes>>12, sizes>>8&15, sizes>>4&15, sizes&15
	if version == 0 {
		indexSize = 0
	}
	for range iloc.count(iloc.wide(version > 1)) {
		it, data := m.item(iloc.wide(version > 1)), location{src: file}
		if version > 0 && iloc.uint(2)&15 != 0 {
			data.src = idat
		}
		iloc.uint(2) // data reference
		base, extents := iloc.uint(baseSize), iloc.uint(2)
		if offsetSize+lengthSize == 0 {
			extents = min(extents, 1) // or extents would cost memory and no input
		}
		for range iloc.count(extents) {
			iloc.uint(indexSize)
			offset := int64(min(base, media.MaxFileSize) + min(iloc.uint(offsetSize), media.MaxFileSize))
			size := int64(min(iloc.uint(lengthSize), media.MaxFileSize))
			if size == 0 { // means all that is left
				size = max(data.src.Size()-offset, 0)
			}
			data.extents = append(data.extents, media.Extent{Offset: offset, Size: size})
		}
		it.data = data
	}
}

func (m *meta) readProperties(iprp *cursor) {
	for kind, box := range iprp.boxes() {
		switch kind {
		case "ipco":
			for kind, p := range box.boxes() {
				m.properties = append(m.properties, property{kind, p.rest})
			}
		case "ipma":
			version, flags := box.fullBox()
			width := 1 + flags&1
			for range box.count(box.uint(4)) {
				it := m.item(box.wide(version > 0))
				it.properties = nil
				for range box.count(box.uint(1)) {
					essential := uint64(1) << (8*width - 1)
					it.properties = append(it.properties, box.uint(width)&^essential)
				}
			}
		}
	}
}

func (m *meta) readReferences(iref *cursor) {
	version, _ := iref.fullBox()
	for kind, box := range iref.boxes() {
		from := m.item(box.wide(version > 0))
		for range box.count(box.uint(2)) {
			from.refs[kind] = append(from.refs[kind], box.wide(version > 0))
		}
	}
}
