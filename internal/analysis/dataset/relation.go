package dataset

import (
	"slices"
	"sync"

	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// RelationInput overrides how the logs other than sensors' relate. Its values are the relations.
const RelationInput view.Input = "relation"

// A Relation says how several logs belong together.
type Relation string

// The relations.
const (
	Alternatives Relation = "alternatives" // separate runs, to be compared
	Parts        Relation = "parts"        // one log, such as its rotated files
	Replicas     Relation = "replicas"     // instances that ran together
)

// Relations lists the values of RelationInput.
var Relations = []Relation{Parts, Replicas, Alternatives}

// logs is what was decided about the sources as a whole. The selections of one log share it.
type logs struct {
	systems     []*System
	deployments [][]*System
	systemsOf   map[*record.Table][]int // indexes into systems
	clocks      map[*record.Table]*sourceClock
	repeated    int // records that are in two parts of a log
	meters      []*Meter
	places      func() map[record.Row]Period
	unpaired    []Unpaired
}

// relate finds the systems and their clocks, and returns the records in the order of the parts, each once.
func (d *Dataset) relate(all record.Rows) record.Rows {
	d.logs = &logs{clocks: map[*record.Table]*sourceClock{}, systemsOf: map[*record.Table][]int{}, places: sync.OnceValue(d.findPlaces)}
	chosen := Relation(d.Input(RelationInput))
	d.findSystems(streamsOf(all), chosen)
	d.nameSystems()
	d.findDeployments(chosen)
	d.shareClocks()
	d.pairMeters()
	return d.inOrderOfParts(all)
}

// findSystems makes a system of each set of streams that are parts of one log.
func (d *Dataset) findSystems(streams []*stream, chosen Relation) {
	stem := func(s *stream) string {
		if chosen == Parts {
			return ""
		}
		return s.rotation.stem
	}
	for _, parts := range connectedByName(streams, stem, func(a, b *stream) bool { return areParts(a, b, chosen) }) {
		joinParts(parts)
		for _, part := range parts {
			d.logs.clocks[part.table] = part.clock
			d.logs.systemsOf[part.table] = append(d.logs.systemsOf[part.table], len(d.logs.systems))
		}
		d.logs.systems = append(d.logs.systems, d.newSystem(parts))
	}
}

// areParts reports whether two streams are parts of one log, by the user's choice or else by what they hold.
func areParts(a, b *stream, chosen Relation) bool {
	switch {
	case a.table == b.table || a.instance != b.instance || a.isMeter() != b.isMeter():
		return false
	case a.isMeter(): // the user's choice is about the other logs
	case chosen == Parts:
		return true
	case chosen == Alternatives, chosen == Replicas && a.rotation.stem != b.rotation.stem:
		return false
	}
	return arePartsOfOneLog(a, b)
}

// inOrderOfParts returns the records of the systems: the parts of a log oldest first, and each source by line.
func (d *Dataset) inOrderOfParts(all record.Rows) record.Rows {
	var streams []*stream
	kept := 0
	for _, s := range d.logs.systems {
		streams = append(streams, s.streams...)
		kept += s.Rows.Len()
	}
	d.logs.repeated = all.Len() - kept
	if kept == all.Len() && len(streams) == len(d.logs.systems) {
		return all
	}
	positions := make([]int32, 0, kept)
	for _, source := range groupBy(streams, func(s *stream) *record.Table { return s.table }) {
		start := len(positions)
		for _, s := range source {
			positions = append(positions, s.positions...)
		}
		slices.Sort(positions[start:])
	}
	return all.Pick(positions)
}

// Relation returns how the logs that did work relate as a whole: Alternatives where there are several
// deployments, else Replicas or Parts where there are any, else "".
func (d *Dataset) Relation() Relation {
	switch deployments := d.Deployments(); {
	case len(deployments) == 0:
		return d.relationOfOrdinaryLogs()
	case len(deployments) > 1:
		return Alternatives
	case len(deployments[0]) > 1:
		return Replicas
	case len(deployments[0][0].Tables) > 1:
		return Parts
	}
	return ""
}

// relationOfOrdinaryLogs is Parts where they are all one log. They are Alternatives only if the user says so.
func (d *Dataset) relationOfOrdinaryLogs() Relation {
	switch systems := d.Systems(); {
	case len(systems) == 1 && len(systems[0].Tables) > 1:
		return Parts
	case len(systems) > 1 && Relation(d.Input(RelationInput)) == Alternatives:
		return Alternatives
	}
	return ""
}

// Repeated returns how many records are left out of All because another part of their log has them too.
func (d *Dataset) Repeated() int { return d.logs.repeated }
