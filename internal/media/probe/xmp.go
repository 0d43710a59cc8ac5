package probe

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"strings"
)

// xmpPrefixes gives the usual prefix of each namespace that is read.
var xmpPrefixes = map[string]string{
	"http://ns.adobe.com/exif/1.0/":      "exif:",
	"http://ns.adobe.com/tiff/1.0/":      "tiff:",
	"http://ns.adobe.com/xap/1.0/":       "xmp:",
	"http://ns.adobe.com/photoshop/1.0/": "photoshop:",
}

// readXMP fills the gaps that other tags left, so it is called after them.
func (e *evidence) readXMP(packet []byte) {
	p := xmpProperties(packet)
	e.clocks.addTag(xmpOriginal, parseStamp(p["exif:DateTimeOriginal"]))
	e.clocks.addTag(xmpOriginal, parseStamp(p["photoshop:DateCreated"]))
	e.clocks.addTag(xmpCreated, parseStamp(p["xmp:CreateDate"]))
	e.clocks.addTag(xmpCreated, parseStamp(p["exif:DateTimeDigitized"]))
	if fix := parseStamp(p["exif:GPSTimeStamp"]); fix.known() {
		e.clocks.fix = cmp.Or(e.clocks.fix, digital(fix.in(nil)))
	}
	e.Place = cmp.Or(e.Place, point(xmpAngle(p["exif:GPSLatitude"]), xmpAngle(p["exif:GPSLongitude"])))
	e.setDevice(p["tiff:Make"], p["tiff:Model"])
	e.comment(p["exif:UserComment"])
}

// xmpProperties returns the simple properties, whether they are written as
// attributes or as elements, up to the first fault in the packet.
func xmpProperties(packet []byte) map[string]string {
	const maxTokens = 20_000 // an editor's history can be very long
	properties := map[string]string{}
	set := func(name xml.Name, value string) {
		if prefix, ok := xmpPrefixes[name.Space]; ok {
			properties[prefix+name.Local] = cmp.Or(properties[prefix+name.Local], strings.TrimSpace(value))
		}
	}
	var element xml.Name
	decoder := xml.NewDecoder(bytes.NewReader(packet))
	for range maxTokens {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local != "Alt" && token.Name.Local != "li" { // these only wrap a text in several languages
				element = token.Name
			}
			for _, attr := range token.Attr {
				set(attr.Name, attr.Value)
			}
		case xml.CharData:
			set(element, string(token))
		}
	}
	return properties
}

// xmpAngle reads "40,12.22N", "40,12,13N" or signed decimal degrees.
func xmpAngle(text string) float64 {
	number := strings.TrimRight(text, "NSEW")
	return toward(text[len(number):], degrees(strings.SplitN(number, ",", maxNumbers)...))
}
