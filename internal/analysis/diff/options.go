package diff

import (
	"slices"
	"strings"

	"tokscope/internal/model/record"
)

// incidental ends the names of options whose values differ from one start to the next, and mean nothing.
var incidental = []string{"port", "pid", "instance_id", "random_seed", "cache_dir", "debug_dump_path"}

var temporaryFolders = []string{"/tmp/", "/var/folders/", `\Temp\`}

// Options compares only the options of two logs, which takes no pass over their text.
func Options(good, bad *record.Table) Result {
	return Result{Good: good, Bad: bad, Changes: optionChanges(good, bad)}
}

// optionChanges lists every option, version and environment variable that differs between the last starts of two logs.
func optionChanges(good, bad *record.Table) []Change {
	if len(good.Setups) == 0 || len(bad.Setups) == 0 {
		return nil
	}
	before, after := optionsOf(good), optionsOf(bad)
	var changes []Change
	for i, o := range slices.Concat(after, before) {
		value, line := lookUp(after, o.Name)
		base, _ := lookUp(before, o.Name)
		listed := i >= len(after) && line > 0
		if value != base && !listed && !isIncidental(o.Name, value, base) {
			changes = append(changes, Change{Kind: Option, Name: o.Name, Value: value, BaseValue: base, Line: line})
		}
	}
	return changes
}

// optionsOf returns a log's last start's options, with the facts that are versions of a kind.
func optionsOf(t *record.Table) []record.Option {
	u := t.Setups[len(t.Setups)-1]
	options := slices.Clone(u.Options)
	for _, fact := range [][2]string{{"engine", u.Engine}, {"build", u.Build}, {"model", u.Model}, {"device", u.Device}} {
		isListed := slices.ContainsFunc(options, func(o record.Option) bool { return o.Name == fact[0] || o.Kind == record.Version && o.Value == fact[1] })
		if fact[1] != "" && !isListed {
			options = append(options, record.Option{Name: fact[0], Value: fact[1], Line: u.Line})
		}
	}
	return options
}

func lookUp(options []record.Option, name string) (value string, line int) {
	for _, o := range options {
		if o.Name == name {
			return o.Value, max(o.Line, 1)
		}
	}
	return "", 0
}

func isIncidental(name string, values ...string) bool {
	name = strings.ToLower(name)
	isTemporary := func(value string) bool {
		return slices.ContainsFunc(temporaryFolders, func(folder string) bool { return strings.Contains(value, folder) })
	}
	return slices.ContainsFunc(incidental, func(end string) bool { return name == end || strings.HasSuffix(name, "_"+end) }) ||
		name != "model" && isTemporary(values[0]) && isTemporary(values[1])
}
