package dataset

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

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

const (
	// minReplicaOverlap is the share of the shorter log's time that two replicas have in common.
	minReplicaOverlap = 0.5
	// maxRelated is the most streams of which each pair is examined. More are joined only by their names.
	maxRelated = 100
)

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
	streams := streamsOf(all)
	chosen := Relation(d.Input(RelationInput))
	d.logs = &logs{clocks: map[*record.Table]*sourceClock{}, systemsOf: map[*record.Table][]int{}, places: sync.OnceValue(d.findPlaces)}
	for _, s := range streams {
		d.logs.clocks[s.table] = s.clock
	}
	stem := func(s *stream) string {
		if chosen == Parts {
			return ""
		}
		return s.rotation.stem
	}
	for _, parts := range connectedByName(streams, stem, func(a, b *stream) bool { return areParts(a, b, chosen) }) {
		joinParts(parts)
		for _, part := range parts {
			d.logs.systemsOf[part.table] = append(d.logs.systemsOf[part.table], len(d.logs.systems))
		}
		d.logs.systems = append(d.logs.systems, d.newSystem(parts))
	}
	d.nameSystems()
	workers := slices.DeleteFunc(slices.Clone(d.logs.systems), func(s *System) bool { return !slices.ContainsFunc(s.streams, (*stream).hasWork) })
	source := func(s *System) string {
		if chosen == Replicas {
			return ""
		}
		return s.Tables[len(s.Tables)-1].Source
	}
	d.logs.deployments = connectedByName(workers, source, func(a, b *System) bool { return areReplicas(a, b, chosen) })
	for _, deployment := range d.logs.deployments {
		for _, s := range deployment {
			s.deployment = deployment
		}
	}
	d.shareClocks()
	d.pairMeters()
	return d.inOrderOfParts(all)
}

func areParts(a, b *stream, chosen Relation) bool {
	switch {
	case a.table == b.table || a.isMeter() != b.isMeter():
		return false
	case chosen == Parts && !a.isMeter():
		return a.instance == b.instance
	case chosen == Alternatives && !a.isMeter():
		return false
	case chosen == Replicas && !a.isMeter():
		return a.rotation.stem == b.rotation.stem && arePartsOfOneLog(a, b)
	}
	return arePartsOfOneLog(a, b)
}

func areReplicas(a, b *System, chosen Relation) bool {
	switch {
	case chosen == Replicas || slices.ContainsFunc(a.Tables, func(t *record.Table) bool { return slices.Contains(b.Tables, t) }):
		return true
	case chosen == Alternatives || !a.isServer() || !b.isServer():
		return false
	}
	share, ok := overlapOfSystems(a, b)
	return ok && share >= minReplicaOverlap && !areVariants(a, b)
}

// areVariants reports whether two systems were started with one model and different options, as for a test of those options.
func areVariants(a, b *System) bool {
	if len(a.Setups) == 0 || len(b.Setups) == 0 {
		return false
	}
	own, other := a.Setups[len(a.Setups)-1], b.Setups[len(b.Setups)-1]
	differs := func(aspect Aspect) bool {
		x, y := aspect.Text(own), aspect.Text(other)
		return aspect.Chosen && x != "" && y != "" && x != y
	}
	return own.Model != "" && own.Model == other.Model && slices.ContainsFunc(Aspects, differs)
}

// overlapOfSystems returns the share of the shorter system's time in which the other ran too, by their wall clocks.
func overlapOfSystems(a, b *System) (share float64, ok bool) {
	reference := a.clock()
	own, ownOK := a.periodOn(reference)
	other, otherOK := b.periodOn(reference)
	return own.overlapShare(other), ownOK && otherOK
}

// periodOn returns the time that the system's sources cover, on another source's clock.
func (s *System) periodOn(reference *sourceClock) (covered Period, ok bool) {
	covered = Period{math.Inf(1), math.Inf(-1)}
	for _, part := range s.streams {
		if shift, dated := part.clock.shiftTo(reference); dated {
			covered = Period{min(covered.From, part.clock.from+shift), max(covered.To, part.clock.to+shift)}
			ok = true
		}
	}
	return covered, ok
}

// shareClocks puts the parts of each log on one clock, and with them the logs that ran at the same time. Sensors follow later.
func (d *Dataset) shareClocks() {
	together := func(a, b *System) bool {
		if a.IsMeter() || b.IsMeter() {
			return false
		}
		share, ok := overlapOfSystems(a, b)
		return ok && share > 0
	}
	for _, systems := range connectedByName(d.logs.systems, func(s *System) string { return s.Name }, together) {
		earliest := systems[0].clock()
		for _, s := range systems {
			if p, ok := s.periodOn(earliest); ok && p.From < earliest.from {
				earliest = s.clock()
			}
		}
		for _, s := range systems {
			s.setClock(earliest)
		}
	}
}

// setClock puts the system's sources on another source's clock. A part with no wall clock follows the part before it.
func (s *System) setClock(reference *sourceClock) {
	for i, part := range s.streams {
		shift, ok := part.clock.shiftTo(reference)
		if !ok && i > 0 {
			before := s.streams[i-1].clock
			shift = before.offset
			if part.clock.to < before.to {
				shift += before.to - part.clock.from
			}
		}
		part.clock.offset = shift
	}
}

// inOrderOfParts returns the records of the systems: the parts of a log oldest first, and each source by line.
func (d *Dataset) inOrderOfParts(all record.Rows) record.Rows {
	kept := 0
	for _, s := range d.logs.systems {
		kept += s.Rows.Len()
	}
	d.logs.repeated = all.Len() - kept
	if kept == all.Len() && !slices.ContainsFunc(d.logs.systems, func(s *System) bool { return len(s.streams) > 1 }) {
		return all
	}
	var order []*record.Table
	bySource := map[*record.Table][]int32{}
	for _, s := range d.logs.systems {
		for _, part := range s.streams {
			if !slices.Contains(order, part.table) {
				order = append(order, part.table)
			}
			bySource[part.table] = append(bySource[part.table], part.positions...)
		}
	}
	positions := make([]int32, 0, kept)
	for _, t := range order {
		slices.Sort(bySource[t])
		positions = append(positions, bySource[t]...)
	}
	return all.Pick(positions)
}

// connectedByName is connected, except that of more than maxRelated items it links only those of one name.
func connectedByName[T any](items []T, name func(T) string, linked func(a, b T) bool) [][]T {
	if len(items) <= maxRelated {
		return connected(items, linked)
	}
	var names []string
	byName := map[string][]T{}
	for _, item := range items {
		if byName[name(item)] == nil {
			names = append(names, name(item))
		}
		byName[name(item)] = append(byName[name(item)], item)
	}
	var sets [][]T
	for _, n := range names {
		sets = append(sets, connected(byName[n], linked)...)
	}
	return sets
}

// connected splits items into the sets that a relation links, directly or through others. Both keep their order.
func connected[T any](items []T, linked func(a, b T) bool) [][]T {
	set := make([]int, len(items)) // the first item of each item's set
	for i := range items {
		set[i] = i
		for j := range i {
			if set[i] == set[j] || !linked(items[j], items[i]) {
				continue
			}
			kept, merged := min(set[i], set[j]), max(set[i], set[j])
			for k := range set[:i+1] {
				if set[k] == merged {
					set[k] = kept
				}
			}
		}
	}
	sets := make([][]T, len(items))
	for i, item := range items {
		sets[set[i]] = append(sets[set[i]], item)
	}
	return slices.DeleteFunc(sets, func(s []T) bool { return len(s) == 0 })
}

// Deployments returns the systems that did work, with the replicas that ran together in one list.
func (d *Dataset) Deployments() [][]*System { return d.logs.deployments }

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

// ServeOneModel reports whether two replicas are alike enough to be held against each other: they name the same
// model or, where either names none, they are instances of one service, as chat-a1 and chat-b2 are.
func ServeOneModel(a, b *System) bool {
	if own, other := a.model(), b.model(); own != "" && other != "" {
		return own == other
	}
	return serviceOf(a.Name) == serviceOf(b.Name)
}

// model returns the model that the system served last, or "".
func (s *System) model() string {
	if named := s.Rows.Having(record.Model); named.Len() > 0 {
		return named.At(named.Len() - 1).Text(record.Model)
	}
	return ""
}

// serviceOf returns the words of a name, less the short ones and those with digits, which tell replicas apart.
// Kubernetes ends a pod's name in five random characters.
func serviceOf(name string) string {
	const minWord, podSuffix = 3, 5
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		stem := strings.TrimRight(word, "0123456789")
		isRandom := len(word) >= podSuffix && !strings.ContainsAny(word, "aeiou") && i > 0
		isSize := strings.HasSuffix(word, "b") && strings.Trim(word, "0123456789") == "b" && word != "b" // as in 70b
		if !isSize && (len(stem) < minWord || isRandom || strings.ContainsAny(stem, "0123456789")) {
			stem = ""
		}
		words[i] = stem
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}
