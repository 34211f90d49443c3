package tabular

import (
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

var byteClasses = func() (t [256]uint8) {
	for c := range t {
		if t[c] = otherByte; scan.IsDigit(byte(c)) {
			t[c] = digitByte
		}
	}
	t['.'], t[','], t[' '], t['\''], t['"'], t['\t'], t["−"[0]] = pointByte, groupByte, groupByte, groupByte, quoteByte, quoteByte, groupByte
	return t
}()

// usualRow takes, in one pass, the row that a large file is made of: it follows another, and each
// cell is like those above it and needs no rewriting. Any other is left to row.
func (r *reader) usualRow(l *text.Line) bool {
	g, ok := r.consumer.(*generalRows)
	t, b := r.table, l.Text
	if !ok || !g.settled || t.sep == ' ' || t.sep == '|' || r.last != l.Previous || l.Next() == nil || b[0] == '#' || t.headless {
		return false
	}
	b = t.text(l)
	spans, figures, sep := r.spans[:0], 0, t.sep
	var stamp clock.Stamp
	for i, k := 0, 0; k < len(t.shapes); i, k = i+1, k+1 {
		start, seen := i, uint8(0)
		for ; i < len(b) && b[i] != sep; i++ {
			seen |= byteClasses[b[i]]
		}
		if (i == len(b)) != (k == len(t.shapes)-1) {
			return false
		}
		switch col, c := &g.spelling.columns[k], b[start:i]; {
		case seen == 0:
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
		case seen == digitByte || seen == digitByte|pointByte && col.seen == scan.Point && (g.spelling.sure || g.spelling.seen == scan.Point):
			if t.shapes[k] == number {
				figures++
			}
		case t.shapes[k] >= number || !isUsualWord(c, seen):
			return false
		}
		spans = append(spans, vocab.Span{Start: int32(start), End: int32(i), Column: int32(k)})
	}
	if r.spans = spans; figures == 0 {
		return false
	}
	r.tail.isCut(spans[len(spans)-1].Of(b), plainEnd, l)
	r.last = l.Number
	g.begin(l.Number)
	g.in.Stamp(stamp)
	g.in.Cells(b, spans, g.columns)
	g.end(spans[0].Of(b), l.Time)
	return true
}

// isUsualWord reports whether a cell is text that needs no trimming and cannot be a number with marks.
func isUsualWord(c []byte, seen uint8) bool {
	return seen&quoteByte == 0 && c[len(c)-1] != ' ' && (scan.IsLetter(c[0]) || seen&(pointByte|groupByte) == 0)
}
