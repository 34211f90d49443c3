package tabular

import (
	"encoding/binary"
	"math/bits"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/vocab"
)

// What a byte says about its cell.
const (
	digitByte = 1 << iota
	pointByte
	groupByte // it may part thousands
	quoteByte
	otherByte
)

// fullWidthLead begins a full-width character in UTF-8.
const fullWidthLead = 0xEF

var byteClasses = func() (t [256]uint8) {
	for c := range t {
		t[c] = otherByte
		if scan.IsDigit(byte(c)) {
			t[c] = digitByte
		}
	}
	t[fullWidthLead] = quoteByte // it may need rewriting
	t['.'], t[','], t[' '], t['\''], t['"'], t['\t'] = pointByte, groupByte, groupByte, groupByte, quoteByte, quoteByte
	return t
}()

// usualRow takes, in one pass, the row that a large file is made of: it follows another, and each
// cell is like those above it and needs no rewriting. Any other is left to row.
func (r *reader) usualRow(l *text.Line) bool {
	g, ok := r.consumer.(*generalRows)
	t, b := r.table, l.Text
	if !ok || !g.settled || t.sep == ' ' || t.sep == '|' || r.last != l.Previous || b[0] == '#' || t.headless || l.Next() == nil {
		return false
	}
	b = t.text(l)
	spans, sep, last := r.spans[:0], t.sep, len(t.shapes)-1
	hasPoints := g.spelling.sure || g.spelling.seen == scan.Point
	figures, others, end := 0, 0, plainEnd
	var stamp clock.Stamp
	for i, k := 0, 0; k <= last; i, k = i+1, k+1 {
		start, seen, stop := i, uint8(0), sep
		end = plainEnd
		if i < len(b) && b[i] == '"' {
			i++
			start, stop, end = i, '"', closedEnd
		}
		// The start of the cell is classed a word at a time, up to a byte that needs the table.
		var notNumeric, points uint64
		for more := true; more && i+8 <= len(b); {
			w := binary.LittleEndian.Uint64(b[i : i+8 : i+8])
			ends := plainEnds(w)
			within := (ends - 1) &^ ends & scan.Highs
			notDigits := w ^ '0'*scan.Ones + (0x80-10)*scan.Ones
			notPoints := w ^ '.'*scan.Ones + 0x7F*scan.Ones
			notNumeric, points = notNumeric|notDigits&notPoints&within, points|within&^notPoints
			i, more = i+bits.TrailingZeros64(ends)>>3, ends == 0
		}
		if i > start {
			seen = byteClasses[b[start]] | uint8(min(notNumeric, 1))*otherByte | uint8(min(points, 1))*pointByte
		}
		for ; i < len(b) && b[i] != stop; i++ {
			seen |= byteClasses[b[i]]
		}
		c := b[start:i]
		if end == closedEnd {
			i++
		}
		if k == last && i != len(b) || k < last && (i >= len(b) || b[i] != sep) {
			return false
		}
		if seen == 0 {
			if k == 0 || k == last {
				spans = append(spans, vocab.Span{Start: int32(start), End: int32(start), Column: int32(k)})
			}
			continue
		}
		col := &g.spelling.columns[k]
		knowsPoint := seen&pointByte == 0 || hasPoints && col.seen == scan.Point
		switch {
		case !col.probed || col.countsDays:
			return false
		case col.dates:
			s, n := clock.Parse(c)
			if n < len(c) {
				return false
			}
			if stamp.Form == clock.None {
				stamp = s
			}
		case seen&^pointByte == digitByte && knowsPoint:
			if t.shapes[k] == number {
				figures++
			}
		case seen&(groupByte|quoteByte) == 0 && knowsPoint && startsNumber(c): // 0.78GB, 46c55a or -2
			if t.shapes[k] >= number {
				others++
			}
		case t.shapes[k] >= number || seen&quoteByte != 0 || !scan.IsLetter(c[0]) || c[len(c)-1] == ' ':
			return false
		}
		spans = append(spans, vocab.Span{Start: int32(start), End: int32(start + len(c)), Column: int32(k)})
	}
	r.spans = spans
	if figures <= 2*others { // see table.fits
		return false
	}
	r.tail.isCut(spans[len(spans)-1].Of(b), end, l)
	r.last = l.Number
	g.begin(l.Number)
	g.in.Stamp(stamp)
	g.in.Cells(b, spans, g.columns)
	g.end(spans[0].Of(b), l.Time)
	return true
}

// plainEnds sets the high bit of the first byte of w that may be a separator, a quote or a space, or is not ASCII, and of none before it.
func plainEnds(w uint64) uint64 {
	return (w - '-'*scan.Ones | w | scan.Zeros(w^';'*scan.Ones)) & scan.Highs
}

func startsNumber(c []byte) bool {
	return scan.IsDigit(c[0]) || len(c) > 1 && c[0] == '-' && scan.IsDigit(c[1]) && shapeOf(c) == number
}
