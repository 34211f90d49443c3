package failure

import (
	"cmp"
	"slices"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// A log can hold millions of errors. These limits keep the first ones of each kind, and always the last.
const (
	mostOfAKind = 50
	mostKinds   = 200 // past it, faults are told apart by their signature alone
)

// A store keeps the faults of a source.
type store struct {
	kinds map[kind]*[]record.Fault
}

// A kind is what faults have in common that are the same but for their numbers.
type kind struct {
	rank    record.FaultRank
	cause   record.Cause
	fatal   bool
	message string
}

func (s *store) add(f record.Fault) {
	k := kind{f.Rank, f.Cause, f.Fatal, withoutNumbers(f.Message)}
	if s.kinds[k] == nil && len(s.kinds) >= mostKinds {
		k.message = ""
	}
	if s.kinds == nil {
		s.kinds = map[kind]*[]record.Fault{}
	}
	if s.kinds[k] == nil {
		s.kinds[k] = new([]record.Fault)
	}
	faults := s.kinds[k]
	if len(*faults) < mostOfAKind {
		*faults = append(*faults, f)
		return
	}
	last := &(*faults)[mostOfAKind-1]
	f.Repeats = last.Repeats + 1
	*last = f
}

// with returns the faults that are kept and some more, in the order of their lines.
func (s *store) with(more []record.Fault) []record.Fault {
	all := slices.Clone(more)
	for _, faults := range s.kinds {
		all = append(all, *faults...)
	}
	slices.SortFunc(all, func(a, b record.Fault) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Message, b.Message))
	})
	return all
}

func withoutNumbers(message string) string {
	const longest = 80
	kept := make([]byte, 0, longest)
	for i := 0; i < len(message) && len(kept) < longest; i++ {
		if !scan.IsDigit(message[i]) {
			kept = append(kept, message[i])
		}
	}
	return string(kept)
}
