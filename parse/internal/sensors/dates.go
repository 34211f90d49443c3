package sensors

import (
	"strings"

	"tokscope/internal/model/clock"
	"tokscope/parse/internal/format"
)

// A dateColumn reads the timestamps of a meter's CSV, which a spreadsheet may have saved in its own way.
type dateColumn struct {
	calendar  clock.Calendar
	first     string // the first date that could have its day or its month first
	firstLine int
}

func (c *dateColumn) stamp(sink *format.Sink, cell string, line int) clock.Stamp {
	w, n := clock.Read([]byte(cell))
	if n == 0 {
		stamp, n := clock.Unix([]byte(cell))
		if n == 0 && cell != "" {
			sink.Problem(line, "A row's timestamp is not a date and a time, so the row has no time. Dates written as 2024-12-31 23:59:59 leave no doubt.")
		}
		return stamp
	}
	if w.Open() && c.first == "" {
		c.first, c.firstLine = strings.Clone(cell), line
	}
	c.calendar.Observe(w)
	return c.calendar.Stamp(w)
}

// close reports an order of day and month that was a guess.
func (c *dateColumn) close(sink *format.Sink) {
	if doubt := c.calendar.Doubt(c.first); doubt != "" {
		sink.Problem(c.firstLine, "%s", doubt)
	}
}
