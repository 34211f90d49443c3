package vocab

import (
	"errors"
	"fmt"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/internal/model/view"
)

// A correction is the user's word on what a name means.
type correction struct {
	field    record.Field
	unit     *scan.Unit
	none     bool
	unitOnly bool
}

// CheckMeaning says what is wrong with a correction, which is "FIELD", "FIELD:UNIT", ":UNIT" or "none".
func CheckMeaning(s string) error {
	_, err := parseCorrection(s)
	return err
}

func parseCorrection(s string) (*correction, error) {
	fieldName, unitName, _ := strings.Cut(s, ":")
	fieldName, unitName = strings.TrimSpace(fieldName), strings.TrimSpace(unitName)
	c := &correction{unit: scan.UnitSpelled(unitName), unitOnly: fieldName == "", none: fieldName == "none"}
	switch {
	case fieldName == "" && unitName == "":
		return nil, errors.New(`a meaning is FIELD, FIELD:UNIT, :UNIT or none, such as "decode_tps" or ":ms"`)
	case unitName != "" && c.unit == nil:
		return nil, fmt.Errorf("there is no unit %q; the usual ones are s, ms, us, ns, min, tok/s, %%, fraction, bytes, MB, MiB, GB, GiB, W, mW, J, Wh, C and MHz", unitName)
	case c.none || c.unitOnly:
		return c, nil
	}
	var ok bool
	c.field, ok = record.FieldNamed(fieldName)
	switch {
	case !ok:
		return nil, fmt.Errorf("there is no field %q; the usual ones are decode_tps, prefill_tps, ttft_s, total_s, prompt_tokens, output_tokens, memory_bytes, power_w, model and time", fieldName)
	case c.field.Base() <= record.StatusField:
		return nil, fmt.Errorf("the field %q cannot be taken from a column", fieldName)
	case c.unit != nil && c.unit.Dimension != view.DimensionOf(c.field):
		return nil, fmt.Errorf("%s is not measured in %s", fieldName, unitName)
	}
	return c, nil
}

func (in *Interpreter) correctionFor(name string) *correction {
	text, ok := in.sink.Meanings[name]
	if !ok {
		return nil
	}
	c, err := parseCorrection(text)
	if err != nil {
		in.sink.Problem(0, "The meaning given for %q was not used: %v.", name, err)
	}
	return c
}

func (c *correction) isText() bool { return !c.none && !c.unitOnly && c.field.Unit() == record.Words }

func (c *correction) role() role {
	switch {
	case c.none:
		return noRole
	case c.field == record.Model:
		return modelRole
	case c.field == record.Level:
		return levelRole
	case c.field == record.Time || c.field == record.TimeS:
		return stampRole
	case c.isText():
		return verbatimRole
	}
	return noRole
}

// sense is name.sense as corrected. A unit in the cell still wins: it is printed, not assumed.
func (c *correction) sense(n name, inCell *scan.Unit) sense {
	u := c.unit
	if inCell != nil {
		u = inCell
	}
	switch {
	case c.unitOnly:
		s := n.sense(u)
		s.settled, s.rank = true, s.rank-1000
		return s
	case c.none || c.role() != noRole:
		return sense{byUser: true}
	}
	dim := view.DimensionOf(c.field)
	if u == nil || u.Dimension != dim {
		u = n.unit
	}
	if u != nil && u.Dimension != dim {
		u = nil
	}
	s := sense{use: always, field: c.field.Base(), stat: c.field.Stat(), hasStat: c.field.Stat() != record.Mean, unit: u, rank: -2000, byUser: true, unitGiven: u != nil}
	switch s.field {
	case record.MemoryBytes, record.PowerW, record.EnergyJ, record.TempC, record.ClockMHz, record.GPUUtil:
		s.use = hardware
	}
	return s
}
