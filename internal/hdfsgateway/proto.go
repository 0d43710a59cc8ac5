package hdfsgateway

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// Hadoop's messages are protocol buffers. The gateway declares the fields that
// it needs as structs, in which the tag pb gives each field's number. A field is
// a uint64, bool, string, []byte or struct, or a pointer to one or a slice of them.

var errMalformed = errors.New("a malformed message")

// encode writes zero values too, since Hadoop requires
// most fields; only a nil pointer or an empty list is left out.
func encode(message any) (data []byte) {
	v := reflect.ValueOf(message)
	for i := range v.NumField() {
		data = encodeField(data, numberOf(v.Type().Field(i)), v.Field(i))
	}
	return data
}

func encodeField(data []byte, number protowire.Number, v reflect.Value) []byte {
	var content []byte
	switch value := v.Interface().(type) {
	case uint64:
		return protowire.AppendVarint(protowire.AppendTag(data, number, protowire.VarintType), value)
	case bool:
		return encodeField(data, number, reflect.ValueOf(protowire.EncodeBool(value)))
	case string:
		content = []byte(value)
	case []byte:
		content = value
	default:
		switch v.Kind() {
		case reflect.Pointer:
			if !v.IsNil() {
				data = encodeField(data, number, v.Elem())
			}
			return data
		case reflect.Slice:
			for i := range v.Len() {
				data = encodeField(data, number, v.Index(i))
			}
			return data
		}
		content = encode(value)
	}
	return protowire.AppendBytes(protowire.AppendTag(data, number, protowire.BytesType), content)
}

// decode reads data into the struct that message points to, and passes over the
// fields that it lacks.
func decode(data []byte, message any) error {
	v := reflect.ValueOf(message).Elem()
	for len(data) > 0 {
		number, wire, n := protowire.ConsumeTag(data)
		if n < 0 || wire == protowire.StartGroupType {
			return errMalformed
		}
		size := protowire.ConsumeFieldValue(number, wire, data[n:])
		if size < 0 {
			return errMalformed
		}
		for i := range v.NumField() {
			if numberOf(v.Type().Field(i)) != number {
				continue
			}
			if err := decodeField(wire, data[n:n+size], v.Field(i)); err != nil {
				return err
			}
		}
		data = data[n+size:]
	}
	return nil
}

func decodeField(wire protowire.Type, data []byte, v reflect.Value) error {
	varint, _ := protowire.ConsumeVarint(data) // decode has checked whichever of the two this is
	content, _ := protowire.ConsumeBytes(data)
	want := protowire.BytesType
	switch field := v.Addr().Interface().(type) {
	case *uint64:
		*field, want = varint, protowire.VarintType
	case *bool:
		*field, want = varint != 0, protowire.VarintType
	case *string:
		*field = string(content)
	case *[]byte:
		*field = content
	default:
		switch {
		case v.Kind() == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			return decodeField(wire, data, v.Elem())
		case v.Kind() == reflect.Slice:
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			return decodeField(wire, data, v.Index(v.Len()-1))
		case wire == want:
			return decode(content, field)
		}
	}
	if wire != want {
		return errMalformed
	}
	return nil
}

func numberOf(f reflect.StructField) protowire.Number {
	number, _ := strconv.Atoi(f.Tag.Get("pb")) // the tags are constants
	return protowire.Number(number)
}

// delimit appends each message after its length.
func delimit(data []byte, messages ...any) []byte {
	for _, message := range messages {
		data = protowire.AppendBytes(data, encode(message))
	}
	return data
}

// readDelimited reads what delimit made of one message of a client's.
func readDelimited(in *bufio.Reader, message any) error {
	size, err := binary.ReadUvarint(in)
	if err != nil {
		return err
	}
	if size > maxRequest {
		return fmt.Errorf("%w: %d bytes are over the limit of %d", errMalformed, size, maxRequest)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(in, data); err != nil {
		return err
	}
	return decode(data, message)
}
