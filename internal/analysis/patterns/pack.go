package patterns

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"slices"
)

// MarshalBinary packs a Set for another worker of the same build: its patterns as a line of JSON, then two bytes for each line.
func (s *Set) MarshalBinary() ([]byte, error) {
	head, err := json.Marshal(s.Patterns)
	if err != nil {
		return nil, err
	}
	packed := slices.Grow(append(head, '\n'), 2*len(s.lines))
	for _, pattern := range s.lines {
		packed = binary.LittleEndian.AppendUint16(packed, pattern)
	}
	return packed, nil
}

// UnmarshalBinary undoes MarshalBinary.
func (s *Set) UnmarshalBinary(packed []byte) error {
	head, lines, _ := bytes.Cut(packed, []byte("\n"))
	s.lines = make([]uint16, len(lines)/2)
	for i := range s.lines {
		s.lines[i] = binary.LittleEndian.Uint16(lines[2*i:])
	}
	return json.Unmarshal(head, &s.Patterns)
}
