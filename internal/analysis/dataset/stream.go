package dataset

import (
	"slices"
	"strings"

	"tokscope/internal/model/record"
)

// A stream is the records that one instance printed into one source. Systems are made of streams.
type stream struct {
	table     *record.Table
	instance  string
	siblings  []string // the sorted instances of all the streams of its source, where there are several
	clock     *sourceClock
	rotation  rotation
	all       record.Rows
	start     int32   // of its source, in all
	complete  bool    // all has every record of its source
	positions []int32 // in all, in time order
	rows      record.Rows
}

func (s *stream) setPositions(positions []int32) {
	s.positions = positions
	s.rows = s.all.Pick(positions)
}

func (s *stream) isBenchmark() bool {
	return s.table.Traits(s.table.Format()).Class == record.Benchmark
}

// isServer reports whether the stream is an engine's that serves traffic. Its chief format may be that of its chatter.
func (s *stream) isServer() bool {
	return s.table.Count(record.Interval) > 0 || s.rows.Len() > 0 && s.rows.At(0).Traits().Class == record.Server || HasServer(s.table)
}

func (s *stream) hasWork() bool {
	return s.table.Count(record.Request)+s.table.Count(record.Interval)+s.table.Count(record.Progress) > 0 ||
		s.table.Count(record.Summary) > 0 && s.table.Count(record.Sample) == 0
}

func (s *stream) isMeter() bool { return s.table.Count(record.Sample) > 0 && !s.hasWork() }

// streamsOf returns the streams of every table, in order. A table with no records has one too.
func streamsOf(all record.Rows) []*stream {
	starts, counts := map[*record.Table]int{}, map[*record.Table]int{}
	next := 0
	for _, source := range BySource(all) {
		t := source.At(0).Table()
		starts[t], counts[t] = next, source.Len()
		next += source.Len()
	}
	var streams []*stream
	for _, t := range all.Tables() {
		rows := all.Slice(starts[t], starts[t]+counts[t])
		whole := &stream{
			table: t, rotation: rotationOf(t.Source), clock: newSourceClock(rows), all: all, rows: rows,
			start: int32(starts[t]), complete: rows.Len() == t.Len(), positions: make([]int32, rows.Len()),
		}
		for i := range whole.positions {
			whole.positions[i] = whole.start + int32(i)
		}
		for _, s := range whole.splitByInstance() {
			s.sortByTime()
			streams = append(streams, s)
		}
	}
	return streams
}

// splitByInstance gives each instance of an engine a stream of its own. What no one engine printed, such as the
// access lines in front of several data-parallel ranks, goes with the first engine of that host, or else of the source.
func (s *stream) splitByInstance() []*stream {
	if !s.table.Has(record.Instance) || !s.isServer() {
		return []*stream{s}
	}
	codes, values := s.rows.Codes(record.Instance.Name())
	var engines []string
	for code, rows := range s.rows.Split(codes, len(values)) {
		name := values[code].String()
		hasRanks := slices.ContainsFunc(values, func(v record.Value) bool { return v.String() != name && hostOf(v.String()) == name })
		if !hasRanks && anyRow(rows, isEngineRecord) {
			engines = append(engines, name)
		}
	}
	slices.Sort(engines)
	if len(engines) < 2 {
		s.instance = strings.Join(engines, "")
		return []*stream{s}
	}
	owners := make([]int, len(values))
	for code, v := range values {
		owners[code] = ownerOf(v.String(), engines)
	}
	positions := make([][]int32, len(engines))
	for i, code := range codes {
		positions[owners[code]] = append(positions[owners[code]], s.positions[i])
	}
	streams := make([]*stream, len(engines))
	for k, name := range engines {
		own := *s
		own.instance, own.siblings = name, engines
		own.setPositions(positions[k])
		streams[k] = &own
	}
	return streams
}

func isEngineRecord(r record.Row) bool {
	return r.Kind() == record.Request || r.Kind() == record.Interval || r.Kind() == record.Progress || r.Setup() != nil
}

// ownerOf returns the index of the engine with that name, else of the first on that host, else of the first.
func ownerOf(instance string, engines []string) int {
	if i, found := slices.BinarySearch(engines, instance); found {
		return i
	}
	return max(slices.IndexFunc(engines, func(engine string) bool { return hostOf(engine) == instance }), 0)
}

// owns reports whether what an instance printed into the stream's source belongs to the stream.
func (s *stream) owns(instance string) bool {
	return s.siblings == nil || s.siblings[ownerOf(instance, s.siblings)] == s.instance
}

// hostOf returns an instance's name without its data-parallel rank.
func hostOf(instance string) string {
	stem := strings.TrimRight(instance, "0123456789")
	if host, ranked := strings.CutSuffix(stem, "DP"); ranked && stem != instance {
		return strings.TrimSpace(host)
	}
	return instance
}

// joinedRows returns the records of some streams, in order. Where it can, it selects them from only
// their own tables, so that work on one of many logs does not grow with the number of the others.
func joinedRows(streams []*stream) record.Rows {
	from := streams[0].all
	narrow := len(from.Tables()) > len(streams) && !slices.ContainsFunc(streams, func(s *stream) bool { return !s.complete })
	if len(streams) == 1 && !narrow {
		return streams[0].rows
	}
	var tables []*record.Table
	var positions []int32
	var start int32
	for _, s := range streams {
		for _, position := range s.positions {
			if narrow {
				position += start - s.start
			}
			positions = append(positions, position)
		}
		tables = append(tables, s.table)
		start += int32(s.table.Len())
	}
	if narrow {
		from = record.All(tables...)
	}
	return from.Pick(positions)
}
