package human

import (
	"fmt"
	"strings"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
)

// Moment writes when a record was printed: 14:18:05 by the log's own clock, else the time elapsed, else "".
func Moment(r record.Row) string {
	if stamp := r.Clock(); stamp.Form != clock.None {
		seconds := int(stamp.TimeOfDay())
		return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	}
	if seconds, ok := r.Num(record.TimeS); ok {
		return Clock(seconds)
	}
	return ""
}

// DatedMoment is Moment with as much of the date as the log prints, for a log that may span days.
func DatedMoment(r record.Row) string {
	stamp := r.Clock()
	if stamp.Form != clock.Dated && stamp.Form != clock.Yearless {
		return Moment(r)
	}
	date, _, _ := strings.Cut(stamp.String(), "T")
	return strings.TrimPrefix(date, "--") + " " + Moment(r)
}
