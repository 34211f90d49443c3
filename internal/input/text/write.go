package text

// AppendEnd appends what must follow l's text for it to be read back as l, with its number.
func (l *Line) AppendEnd(b []byte) []byte {
	switch {
	case l.Redrawn:
		return append(b, '\r')
	case l.Unended, l.Piece == First, l.Piece == Middle:
		return b
	}
	return append(b, '\n')
}
