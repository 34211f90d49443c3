package dataset

import "slices"

func every[T any](xs []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(xs, func(x T) bool { return !holds(x) })
}

// groupBy splits items by a key. The groups, and the items in each, keep their order.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := places[k]; !known {
			places[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}

// maxRelated is the most streams of which each pair is examined. More are joined only by their names.
const maxRelated = 100

// connectedByName is connected, except that of more than maxRelated items it links only those of one name.
func connectedByName[T any](items []T, name func(T) string, linked func(a, b T) bool) [][]T {
	if len(items) <= maxRelated {
		return connected(items, linked)
	}
	var sets [][]T
	for _, namesakes := range groupBy(items, name) {
		sets = append(sets, connected(namesakes, linked)...)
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
