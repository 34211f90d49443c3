package patterns

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
)

// MarshalBinary packs a Set for another worker of the same build: its patterns as a line of JSON, then two bytes for each line.
func (s *Set) MarshalBinary() ([]byte, error) {
	head, err := json.Marshal(s.Patterns)
	if err != nil {
		return nil, err
	}
	return binary.Append(append(head, '\n'), binary.LittleEndian, s.lines)
}

// UnmarshalBinary undoes MarshalBinary.
func (s *Set) UnmarshalBinary(packed []byte) error {
	head, lines, _ := bytes.Cut(packed, []byte("\n"))
	s.lines = make([]uint16, len(lines)/2)
	_, err := binary.Decode(lines, binary.LittleEndian, s.lines)
	return errors.Join(err, json.Unmarshal(head, &s.Patterns))
}
