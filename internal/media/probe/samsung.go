package probe

// readSamsungTrailer finds the instant of capture in the directory that
// Samsung's camera appends to a photo. Older models record no zone elsewhere.
func (e *evidence) readSamsungTrailer(s span) {
	const (
		headerSize = 12
		recordSize = 12
		typeUTC    = 0x0a01
	)
	if s.text(s.size-4, 4) != "SEFT" {
		return
	}
	start := s.size - 8 - s.little(s.size-8, 4)
	if s.text(start, 4) != "SEFH" {
		return
	}
	for records := s.from(start + headerSize); records.size >= recordSize && s.step(); records = records.from(recordSize) {
		if records.little(2, 2) == typeUTC {
			field := s.slice(start-records.little(4, 4), records.little(8, 4))
			e.clocks.utc = unixMillis(field.text(8+field.little(4, 4), 20))
			return
		}
	}
}
