package vocab

import (
	"cmp"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/internal/model/view"
)

// Close reports how each name was understood. Call it once, when the source has ended.
func (in *Interpreter) Close() {
	in.release()
	if in.notation.Guessed && in.notation.Seen&scan.Point == 0 {
		in.sink.Problem(in.guessLine, "A number such as 1,234 could have a decimal comma or a thousands separator. It was read as thousands.")
	}
	if doubt := in.calendar.Doubt(in.firstDate); doubt != "" {
		in.sink.Problem(in.dateLine, "%s", doubt)
	}
	for _, c := range in.order {
		if c.used {
			m := c.meaning()
			in.sink.Explain(m)
			in.ask(c, m)
		}
	}
	if name := in.onlySpeed(); name != "" && !in.sink.Engine {
		in.sink.Problem(0, "%q is a speed, but its name does not say whether of decode, of prefill or of all streams, so it stays an ordinary field. "+
			"Say which under Fields, or with -field '%s=decode_tps'.", name, name)
	}
}

// onlySpeed returns the name of an unclear speed of tokens, where no name gave a speed of output.
func (in *Interpreter) onlySpeed() string {
	name, ofTokens := "", false
	for _, c := range in.order {
		switch s := c.mainSense(); {
		case !c.used || !in.sawUnclear:
		case s.applied && (s.field.Unit() == record.TokensPerSecond && s.field != record.PrefillTPS || s.field == record.DecodeS):
			return ""
		case s.use == unclear && s.seen && (name == "" || s.namesTokens && !ofTokens):
			name, ofTokens = c.text, s.namesTokens
		}
	}
	return name
}

var roleMeanings = map[role]struct {
	field record.Field
	why   string
}{
	modelRole:   {record.Model, "by its name"},
	levelRole:   {record.Level, "by its name"},
	messageRole: {record.Message, "by its name"},
	requestRole: {record.RequestID, "by its name"},
	startRole:   {record.StartS, "by its name and its values"},
	endRole:     {record.Time, "by its name and its values"},
	stampRole:   {record.Time, "by its name and its values"},
	statusRole:  {record.StatusField, "tells runs that failed"},
	successRole: {record.StatusField, "tells runs that failed"},
	errorRole:   {record.StatusField, "tells runs that failed"},
	exitRole:    {record.StatusField, "tells runs that failed"},
	warmupRole:  {record.RoleField, "marks warm-up runs"},
	discardRole: {record.RoleField, "marks discarded runs"},
	keepRole:    {record.RoleField, "marks the runs that count"},
}

func (c *Column) meaning() record.Meaning {
	s := c.mainSense()
	m := record.Meaning{Name: c.text, Reason: s.why, ByUser: c.fix != nil, Samples: c.samples}
	if u := cmp.Or(c.shown, s.unit); u != nil {
		m.Unit = u.Name
	}
	given, hasRole := roleMeanings[c.name.role]
	switch {
	case s.applied && s.use == stepCount:
		m.Reason = "the decode speed is these steps over the decode time"
	case s.applied:
		m.Field, m.Reason = s.appliedAs.Name(), cmp.Or(s.why, "by its name")
	case c.fix != nil && c.fix.role() != noRole && !c.fix.unitOnly:
		m.Field = c.fix.field.Name()
	case c.roleUsed && hasRole:
		m.Field, m.Reason = given.field.Name(), given.why
	case s.seen && s.use != ordinary && (s.why == "" || s.unit != nil || s.unmeasured):
		m.Reason = s.whyUnused()
	}
	if c.fix != nil && !c.fix.unitOnly {
		return c.givenMeaning(m)
	}
	switch unused := s.seen && !s.applied && m.Field == ""; {
	case unused && s.use == unclear && s.namesTokens:
		m.Doubt = record.WhichSpeed
	case unused && s.use != ordinary && s.lacksUnit():
		m.Doubt = record.WhichUnit
	case c.fix != nil && m.Field != "":
		m.Reason = asYouSaid
	}
	return m
}

const asYouSaid = "as you said"

// givenMeaning completes the meaning of a name whose field the user gave. It keeps that field even
// where no value could be used, and says why.
func (c *Column) givenMeaning(m record.Meaning) record.Meaning {
	if c.fix.none {
		m.Field, m.Reason = "", asYouSaid
		return m
	}
	m.Field, m.Reason, m.Doubt = c.fix.field.Name(), asYouSaid, record.Unused
	switch s := c.mainSense(); {
	case s.applied || c.roleUsed:
		m.Doubt = ""
	case c.fix.role() != noRole:
		m.Reason = "none of its values can be read as " + c.fix.field.Title()
	case !s.seen:
		m.Reason = "none of its values is a number"
	case s.lacksUnit():
		m.Reason, m.Doubt = "its values have no unit, so say which they are in", record.WhichUnit
	default:
		m.Reason = s.whyUnused()
	}
	return m
}

// ask tells the user of a name that gave no figure for want of their word.
func (in *Interpreter) ask(c *Column, m record.Meaning) {
	switch s := c.mainSense(); {
	case s.contradicted:
		in.sink.Problem(0, "%q gave no figure: %s. Say what it means under Fields, or with -field.", c.text, s.why)
	case m.Doubt == record.WhichUnit && (m.ByUser || s.use == always):
		in.sink.Problem(0, "%q has no unit, so it gave no figure. Say which under Fields, or with -field '%s=%s:UNIT', where UNIT is one of %s.",
			c.text, c.text, s.field.With(s.stat).Name(), strings.Join(view.SourceUnits(s.field), ", "))
	case m.Doubt == record.Unused:
		in.sink.Problem(0, "The meaning given for %q gave no figure: %s.", c.text, m.Reason)
	}
}

// mainSense returns the sense that gave a field, or else the one with most to say.
func (c *Column) mainSense() *sense {
	main := c.bare
	for _, s := range c.withUnits {
		if !main.applied && (s.applied || s.seen || !main.seen) {
			main = s.sense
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
	case s.unmeasured:
		return "its values are 0 or below, which stands for not measured"
	case s.outranked:
		return "another name in its rows is taken as " + s.field.Name()
	}
	return "it could be " + s.field.Name() + ", but its rows do not look like single runs or sensor readings"
}
