package vocab

import (
	"cmp"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// Close reports how each name was understood. Call it once, when the source has ended.
func (in *Interpreter) Close() {
	if in.notation.Guessed && in.notation.Seen&scan.Point == 0 {
		in.sink.Problem(in.guessLine, "A number such as 1,234 could have a decimal comma or a thousands separator. It was read as thousands.")
	}
	if doubt := in.dateOrder.Doubt(in.firstDate); doubt != "" {
		in.sink.Problem(in.dateLine, "%s", doubt)
	}
	for _, c := range in.order {
		if c.used {
			in.sink.Explain(c.meaning())
		}
	}
	if name := in.onlySpeed(); name != "" {
		in.sink.Problem(0, "%q is a speed, but its name does not say whether of decode, of prefill or of all streams, so it stays an ordinary field. "+
			"Say which under Fields, or with -field '%s=decode_tps'.", name, name)
	}
}

// onlySpeed returns the name of an unclear speed of tokens, where no name gave a speed of output.
func (in *Interpreter) onlySpeed() string {
	name := ""
	for _, c := range in.order {
		switch s := c.mainSense(); {
		case !c.used || !in.sawUnclear:
		case s.applied && (s.field.Unit() == record.TokensPerSecond && s.field != record.PrefillTPS || s.field == record.DecodeS):
			return ""
		case s.use == unclear && s.namesTokens && s.seen && name == "":
			name = c.text
		}
	}
	return name
}

var partMeanings = map[part]struct {
	field record.Field
	why   string
}{
	modelPart:   {record.Model, "by its name"},
	levelPart:   {record.Level, "by its name"},
	messagePart: {record.Message, "by its name"},
	requestPart: {record.RequestID, "by its name"},
	stampPart:   {record.Time, "by its name and its values"},
	statusPart:  {record.StatusField, "tells runs that failed"},
	successPart: {record.StatusField, "tells runs that failed"},
	errorPart:   {record.StatusField, "tells runs that failed"},
	exitPart:    {record.StatusField, "tells runs that failed"},
	warmupPart:  {record.RoleField, "marks warm-up runs"},
	discardPart: {record.RoleField, "marks discarded runs"},
	keepPart:    {record.RoleField, "marks the runs that count"},
}

func (c *Column) meaning() record.Meaning {
	s := c.mainSense()
	m := record.Meaning{Name: c.text, Reason: s.why, ByUser: c.fix != nil}
	if u := cmp.Or(c.shown, s.unit); u != nil {
		m.Unit = u.Name
	}
	played, hasPart := partMeanings[c.name.part]
	switch {
	case s.applied && s.use == stepCount:
		m.Reason = "the decode speed is these steps over the decode time"
	case s.applied:
		m.Field, m.Reason = s.appliedAs.Name(), cmp.Or(s.why, "by its name")
	case c.fix != nil && c.fix.part() != noPart && !c.fix.unitOnly:
		m.Field = c.fix.field.Name()
	case c.roleUsed && hasPart:
		m.Field, m.Reason = played.field.Name(), played.why
	case s.seen && s.use != ordinary && (s.why == "" || s.unit != nil):
		m.Reason = s.whyUnused()
	}
	switch unused := s.seen && !s.applied && m.Field == "" && c.fix == nil; {
	case unused && s.use == unclear && s.namesTokens:
		m.Doubt = record.WhichSpeed
	case unused && s.use != ordinary && s.unit == nil && s.field.Unit() == record.Seconds:
		m.Doubt = record.WhichTimeUnit
	}
	if c.fix != nil && (m.Field != "" || c.fix.none) {
		m.Reason = "as you said"
	}
	return m
}

// mainSense returns the sense that gave a field, or else the one with most to say.
func (c *Column) mainSense() *sense {
	main := &c.bare
	for _, s := range c.withUnits {
		if !main.applied && (s.applied || s.seen || !main.seen) {
			main = &s.sense
		}
	}
	return main
}

func (s *sense) whyUnused() string {
	switch {
	case s.use == unclear:
		return "a speed, but the name does not say whether of decode, of prefill or of all streams"
	case s.use == stepCount || s.use == inMeter:
		return ""
	case s.unit == nil && s.field.Unit() == record.Seconds:
		return "no unit is given: it could be seconds or milliseconds"
	case s.outranked:
		return "another name in its rows is taken as " + s.field.Name()
	}
	return "it could be " + s.field.Name() + ", but its rows do not look like single runs or sensor readings"
}
