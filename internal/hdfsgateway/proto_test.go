package hdfsgateway

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAMessageHasTheBytesOfProtocolBuffers(t *testing.T) {
	message := opAnswer{Read: &readAnswer{checksumKind{crc32C, crcSpan}, 1024}, Message: new("ok")}
	const want = "\x08\x00" + "\x22\x0a" + "\x0a\x05\x08\x02\x10\x80\x04" + "\x10\x80\x08" + "\x2a\x02ok"
	if got := encode(message); string(got) != want {
		t.Errorf("encoded as %q", got)
	}
	var back opAnswer
	const unknownField = "\x79eight by"
	if err := decode([]byte(unknownField+want), &back); err != nil || !reflect.DeepEqual(back, message) {
		t.Errorf("decoded as %+v, %v", back, err)
	}
}

func TestAMalformedMessageIsAnError(t *testing.T) {
	for name, data := range map[string]string{
		"cut off":                "\x0a\x05\x0a",
		"cut off inside":         "\x0a\x02\x0a\x05",
		"a number for a message": "\x08\x01",
		"a message for a number": "\x12\x00",
		"groups, which recurse":  strings.Repeat("\x7b", 1000),
	} {
		if err := decode([]byte(data), &readRequest{}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func FuzzMessages(f *testing.F) {
	f.Add(encode(readRequest{Offset: 1, Size: 2}))
	f.Add(delimit(nil, answerHeader{}, heartbeatAnswer{Commands: []command{{Type: blockCommand}}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		var request, again readRequest
		if decode(data, &request) == nil && (decode(encode(request), &again) != nil || again != request) {
			t.Errorf("%+v came back as %+v", request, again)
		}
		var answer heartbeatAnswer
		if parseAnswer(data, &answer) == nil {
			for _, c := range answer.Commands {
				transfersOf(c, "pool")
			}
		}
	})
}

func TestAReadIsWidenedToWholeChecksumsWithinItsBlock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.OneOf(rapid.Uint64Range(0, 2000), rapid.Uint64())
		offset, size, whole := number.Draw(t, "offset"), number.Draw(t, "size"), rapid.Uint64Range(1, 4000).Draw(t, "block")
		from, length, ok := aligned(offset, size, whole)
		start, end := uint64(from), uint64(from+length)
		if inside := offset <= whole && size <= whole && offset+size <= whole; ok != inside {
			t.Fatalf("inside is %t", ok)
		} else if ok && (start%crcSpan != 0 || offset-start >= crcSpan || end > whole || end-(offset+size) >= crcSpan || end%crcSpan != 0 && end != whole) {
			t.Fatalf("from %d to %d", start, end)
		}
	})
}

func TestAdviceNamesTheSettingsThatAreMissing(t *testing.T) {
	if advice := advise(map[string]string{considerLoad: "false", safeModeShare: "0"}); advice != nil {
		t.Errorf("with both set: %q", advice)
	}
	if advice := advise(map[string]string{safeModeShare: "0.999"}); len(advice) != 2 || !strings.Contains(advice[1], safeModeShare) {
		t.Errorf("with Hadoop's defaults: %q", advice)
	}
}
