package human

import (
	"slices"
	"strings"
)

// identifierWords end the names of fields whose numbers name something, and measure nothing.
var identifierWords = []string{
	"id", "pid", "tid", "uid", "gid", "ppid", "port", "status", "code", "statuscode", "errno", "lineno", "line", "seed", "priority", "facility",
	"dpt", "spt", "sport", "dport", "zip", "year",
}

// IsIdentifier reports whether a field's numbers are ids, ports or status codes, which are not averaged or given thousands separators.
func IsIdentifier(name string) bool {
	lastWord := strings.ToLower(name[strings.LastIndexAny(name, "._- ")+1:])
	inCamelCase := slices.ContainsFunc([]string{"Id", "Port", "Code", "Status"}, func(end string) bool { return strings.HasSuffix(name, end) })
	return slices.Contains(identifierWords, lastWord) || inCamelCase
}
