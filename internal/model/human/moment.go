package human

import (
	"fmt"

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
