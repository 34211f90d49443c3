package scan

import "bytes"

// A Figure is a cell that holds a quantity: 118ms, 0.7 GB, 12.3 ± 0.4, 1,024, 1m30s or 208 – 215.
type Figure struct {
	Value float64
	// Other is the spread, or the upper end of a range that begins at Value.
	Other float64
	Form  Form
	Unit  *Unit // nil if the cell has none
}

// A Form is what a figure holds besides its value.
type Form uint8

// The forms.
const (
	Single Form = iota
	WithSpread
	Range
)

var (
	spreadSigns = [...]string{"±", "+/-", "+-", "\uFFFD"} // the last is ± in a code page that is not UTF-8
	rangeSigns  = [...]string{"–", "—", "-", "~", "to ", "..", "…"}
)

// IsFigure reports whether a cell is one number, with or without a unit and a spread.
func IsFigure(cell []byte) bool {
	var t Notation
	f, ok := t.Figure(TrimCell(cell), false)
	return ok && f.Form != Range
}

// TrimCell drops a cell's padding and Markdown emphasis.
func TrimCell(b []byte) []byte {
	b = Trim(b)
	for len(b) > 2 && (b[0] == '*' || b[0] == '`') && b[len(b)-1] == b[0] {
		b = b[1 : len(b)-1]
	}
	return b
}

// Figure reads a whole cell. It learns nothing from a cell that is no figure.
func (t *Notation) Figure(b []byte, isCount bool) (Figure, bool) {
	b = bytes.TrimPrefix(bytes.TrimPrefix(b, []byte("~")), []byte("≈"))
	b, negative := bytes.CutPrefix(b, []byte("−"))
	trial := *t
	f, ok := trial.figure(b, isCount)
	if !ok {
		return Figure{}, false
	}
	if negative {
		f.Value = -f.Value
	}
	*t = trial
	return f, true
}

func (t *Notation) figure(b []byte, isCount bool) (Figure, bool) {
	v, n := t.Number(b, isCount)
	f, rest := Figure{Value: v}, SkipSpace(b[n:])
	if n == 0 || len(rest) == 0 {
		return f, n > 0
	}
	f.Unit = UnitSpelled(rest)
	if f.Unit != nil {
		return f, true
	}
	if seconds, n := Duration(b); n == len(b) {
		return Figure{Value: seconds, Unit: Seconds}, true
	}
	if unit, after, ok := cutSign(rest, spreadSigns[:]); ok {
		f.Unit = unit
		return t.withSpread(f, after)
	}
	if unit, after, ok := cutSign(rest, rangeSigns[:]); ok {
		f.Unit = unit
		return t.withUpperEnd(f, after, isCount)
	}
	return f, false
}

// cutSign cuts b at one of the signs, before which there may only be a unit.
func cutSign(b []byte, signs []string) (u *Unit, after []byte, ok bool) {
	for _, sign := range signs {
		if before, after, found := bytes.Cut(b, []byte(sign)); found {
			before = bytes.TrimRight(before, " (")
			u = UnitSpelled(before)
			return u, bytes.Trim(after, " )"), u != nil || len(before) == 0
		}
	}
	return nil, nil, false
}

// quantity reads a number and any unit, which must be the whole of b.
func (t *Notation) quantity(b []byte, isCount bool) (float64, *Unit, bool) {
	v, n := t.Number(b, isCount)
	rest := SkipSpace(b[n:])
	u := UnitSpelled(rest)
	return v, u, n > 0 && (len(rest) == 0 || u != nil)
}

func (t *Notation) withSpread(f Figure, b []byte) (Figure, bool) {
	v, u, ok := t.quantity(b, false)
	if u == Percent && f.Unit != Percent {
		v, u = v*f.Value/100, nil
	}
	f.Form = WithSpread
	return f.withOther(v, u), ok
}

func (t *Notation) withUpperEnd(f Figure, b []byte, isCount bool) (Figure, bool) {
	v, u, ok := t.quantity(b, isCount)
	f.Form = Range
	f = f.withOther(v, u)
	return f, ok && f.Other >= f.Value
}

// withOther gives f its second number, whose unit serves for both where the first has none.
func (f Figure) withOther(v float64, u *Unit) Figure {
	switch {
	case f.Unit == nil:
		f.Unit = u
	case u != nil && u != f.Unit:
		v = f.Unit.Express(u.Convert(v))
	}
	f.Other = v
	return f
}

// StartsSpread reports whether b begins with a sign such as ±.
func StartsSpread(b []byte) bool {
	for _, sign := range spreadSigns {
		if HasPrefix(b, sign) {
			return true
		}
	}
	return false
}

// ContinuesFigure reports whether a word belongs to the figure before it, as its unit or its spread.
func ContinuesFigure(figure, word []byte) bool {
	for _, sign := range spreadSigns {
		if HasPrefix(word, sign) || bytes.HasSuffix(figure, []byte(sign)) {
			return true
		}
	}
	return IsDigit(figure[len(figure)-1]) && IsUnit(word)
}

// MeanAndSpread splits "12.3 ± 0.4" into its two numerals; sd is "" if there is no second. What stands
// between them may be anything that a console's code page made of the sign. A remark in brackets is no spread.
func MeanAndSpread(cell string) (mean, sd string) {
	inNumeral := func(c byte) bool { return IsDigit(c) || c == '.' || c == ',' }
	i := 0
	for i < len(cell) && inNumeral(cell[i]) {
		i++
	}
	mean = cell[:i]
	for ; i < len(cell) && !IsDigit(cell[i]); i++ {
		if cell[i] == '(' || cell[i] == '%' {
			return mean, ""
		}
	}
	start := i
	for i < len(cell) && inNumeral(cell[i]) {
		i++
	}
	return mean, cell[start:i]
}

// IsBlank reports whether a cell stands for no value.
func IsBlank[T Chars](cell T) bool {
	var lower [len("[not supported]")]byte
	switch string(Lower(lower[:], cell)) {
	case "-", "--", "---", "–", "—", "?", "n/a", "[n/a]", "#n/a", "na", "nan", "-nan", "null", "nil", "none",
		"inf", "+inf", "-inf", "infinity", "-infinity", "[not supported]":
		return true
	}
	return len(cell) == 0
}
