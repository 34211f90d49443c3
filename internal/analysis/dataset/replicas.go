package dataset

import (
	"slices"
	"strings"

	"tokscope/internal/model/record"
)

// minReplicaOverlap is the share of the shorter log's time that two replicas have in common.
const minReplicaOverlap = 0.5

// findDeployments puts the systems that did work together with their replicas.
func (d *Dataset) findDeployments(chosen Relation) {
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

// Deployments returns the systems that did work, with the replicas that ran together in one list.
func (d *Dataset) Deployments() [][]*System { return d.logs.deployments }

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
	words := strings.FieldsFunc(strings.ToLower(name), isSeparator)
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
