package dataset

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
)

// A rotation is what a file's name says about its place among the parts of a log.
type rotation struct {
	stem string // the name of the newest part
	age  int    // 2 in server.log.2
	date string // in server.log-20260301
	// doubtful says that people also name their runs so, as with server-2.log.
	doubtful bool
}

var (
	packedSuffix = regexp.MustCompile(`\.(gz|zst|bz2|xz|zip)$`)
	numberAfter  = regexp.MustCompile(`^(.*\.[A-Za-z]+)\.(\d{1,3})$`)
	numberWithin = regexp.MustCompile(`^(.*)[-.](\d{1,2})(\.log)$`)
	dateWithin   = regexp.MustCompile(`[-._](20\d\d-?\d\d-?\d\d(?:[-_T]?\d\d){0,3})`)
)

func rotationOf(name string) rotation {
	name = packedSuffix.ReplaceAllString(name, "")
	if m := numberAfter.FindStringSubmatch(name); m != nil {
		age, _ := strconv.Atoi(m[2])
		return rotation{stem: m[1], age: age + 1} // some tools count from 0
	}
	if m := dateWithin.FindStringSubmatch(path.Base(name)); m != nil {
		return rotation{stem: strings.Replace(name, m[0], "", 1), date: m[1], doubtful: !strings.HasSuffix(name, m[0])}
	}
	if m := numberWithin.FindStringSubmatch(name); m != nil {
		age, _ := strconv.Atoi(m[2])
		return rotation{stem: m[1] + m[3], age: age + 1, doubtful: true}
	}
	return rotation{stem: name}
}

// compare puts the older part first.
func (r rotation) compare(other rotation) int {
	const newest = "~"
	return cmp.Or(other.age-r.age, strings.Compare(cmp.Or(r.date, newest), cmp.Or(other.date, newest)))
}

// maxPartGap is the most steps, of the usual length, by which a part's first record follows the last of the part before.
const maxPartGap = 3

// arePartsOfOneLog reports whether two streams of one instance were printed one after the other.
func arePartsOfOneLog(a, b *stream) bool {
	if a.isBenchmark() || b.isBenchmark() {
		return false
	}
	shift, bothDated := b.clock.shiftTo(a.clock)
	overlap := a.clock.period().Overlap(b.clock.period().shifted(shift))
	concurrent := bothDated && overlap > maxJitter
	switch {
	case (!concurrent || !a.hasWork() && !b.hasWork() && !a.isMeter()) && areNamedAsParts(a, b, bothDated):
		return true
	case a.table.Format() != b.table.Format():
		return false
	case !concurrent && a.isServer() && (continues(a, b) || continues(b, a)):
		return true
	}
	return (!bothDated || overlap >= 0) && (sharesRecords(a, b) || sharesRecords(b, a))
}

func areNamedAsParts(a, b *stream, bothDated bool) bool {
	if a.rotation.stem != b.rotation.stem || a.rotation.compare(b.rotation) == 0 {
		return false
	}
	if !a.rotation.doubtful && !b.rotation.doubtful {
		return true
	}
	isNumbered := a.rotation.age > 0 && b.rotation.age > 0 // as run-1.log and run-2.log are; parts are joined through the newest
	return bothDated && !isNumbered && (!a.hasWork() || a.isServer()) && !setupsDiffer(a.table, b.table)
}

// setupsDiffer reports whether both sources have start-up lines, and no setup in common.
func setupsDiffer(a, b *record.Table) bool {
	told := func(t *record.Table) []*record.Setup {
		return slices.DeleteFunc(slices.Clone(t.Setups), func(s *record.Setup) bool { return !isStart(s) })
	}
	own, others := told(a), told(b)
	isShared := func(s *record.Setup) bool {
		return slices.ContainsFunc(others, func(other *record.Setup) bool { return SameSetup(s, other) })
	}
	return len(own) > 0 && len(others) > 0 && !slices.ContainsFunc(own, isShared)
}

// isStart reports whether a setup comes from start-up lines. A reader also opens one for a log that begins later.
func isStart(s *record.Setup) bool {
	return s != nil && (s.Step != record.NoStep && s.Step != record.Ready || s.Build != "" || s.Model != "")
}

// startsEngine reports whether the stream opens with an engine's start-up.
func (s *stream) startsEngine() bool {
	return len(s.table.Setups) > 0 && isStart(s.table.Setups[0]) && (s.rows.Len() == 0 || s.rows.At(0).Setup() == s.table.Setups[0] || s.rows.At(0).Kind() == record.Event)
}

// continues reports whether a server's later stream goes on where the earlier one stops, by its clock or its request ids.
func continues(earlier, later *stream) bool {
	if later.startsEngine() || earlier.rows.Len() < 2 {
		return false
	}
	follows := func(first, last, next float64, n int) bool {
		return next >= last && next-last <= maxPartGap*(last-first)/float64(max(n-1, 1))+1
	}
	if shift, bothDated := later.clock.shiftTo(earlier.clock); bothDated {
		return follows(earlier.clock.from, earlier.clock.to, later.clock.from+shift, earlier.rows.Len())
	}
	requests := earlier.rows.OfKind(record.Request)
	first, last, ok := idRange(requests)
	next, _, laterOK := idRange(later.rows.OfKind(record.Request))
	return ok && laterOK && last > first && follows(first, last, next, requests.Len())
}

// idRange returns the ids of the first and the last request, where those are numbers.
func idRange(requests record.Rows) (first, last float64, ok bool) {
	if requests.Len() == 0 {
		return 0, 0, false
	}
	first, firstErr := strconv.ParseFloat(requests.At(0).Text(record.RequestID), 64)
	last, lastErr := strconv.ParseFloat(requests.At(requests.Len()-1).Text(record.RequestID), 64)
	return first, last, firstErr == nil && lastErr == nil
}

// joinParts puts the parts of a log in time order, and takes out what two of them hold.
func joinParts(parts []*stream) {
	slices.SortStableFunc(parts, func(a, b *stream) int {
		if shift, ok := a.clock.shiftTo(b.clock); ok && min(a.clock.first.Form, b.clock.first.Form) > clock.TimeOfDay {
			return cmp.Compare(a.clock.from+shift, b.clock.from)
		}
		if a.rotation.stem == b.rotation.stem {
			return a.rotation.compare(b.rotation)
		}
		first, _, _ := idRange(a.rows.OfKind(record.Request))
		other, _, _ := idRange(b.rows.OfKind(record.Request))
		return cmp.Compare(first, other)
	})
	for earlier, i := 0, 1; i < len(parts); i++ {
		if !dropOverlap(parts[earlier], parts[i]) && !dropOverlap(parts[i], parts[earlier]) {
			dropCutRequests(parts[earlier], parts[i])
		}
		if parts[i].rows.Len() > 0 {
			earlier = i
		}
	}
}
