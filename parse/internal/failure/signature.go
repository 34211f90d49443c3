package failure

import (
	"bytes"
	"slices"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// A signature is one row of what is known about error messages.
type signature struct {
	// phrases are the message's wordings. The first letter of each matches in either case.
	phrases []string
	with    []string     // if set, the line must also hold one of these
	in      record.Clues // if set, the stack trace must show one of these
	// vague says that the phrases occur in harmless lines too, so they count only in a line that has the shape of an error.
	vague bool

	rank  record.FaultRank // 0 for a harmless line
	cause record.Cause
	stage record.Stage
	fatal bool

	// summary is the answer's sentence. Its {name} is the word after the phrase, or after nameAfter if that is set.
	// Its {phrase} is the phrase, for people to search for.
	summary, nameAfter string
	// needed, limit and offered are the phrases that those figures follow.
	needed, limit, offered []string
	fix                    string
	remedy                 record.Remedy
}

type phrases = []string

// signatures is the whole table. Of the rows that match a line, the first counts.
var signatures = slices.Concat(
	harmless, notFailures,
	explained(record.KVTooSmall, kvTooSmall),
	explained(record.ContextOverflow, contextOverflow),
	explained(record.OutOfMemory, outOfMemory),
	explained(record.GPUUnusable, gpuUnusable),
	explained(record.UnsupportedModel, unsupportedModel),
	explained(record.BadOption, badOption),
	explained(record.Crash, gpuFaults),
	explained(record.BadModelFile, badModelFile),
	explained(record.Distributed, distributed),
	studioErrors,
	explained(record.Environment, environment),
	crashes, consequences, otherErrors,
)

// explained gives rows their cause, and the rank of a known error unless they have their own.
func explained(cause record.Cause, rows []signature) []signature {
	for i := range rows {
		rows[i].cause = cause
		if rows[i].rank == 0 {
			rows[i].rank = record.Explained
		}
	}
	return rows
}

// allows reports whether the row's further conditions hold for a line that has one of its phrases.
func (s *signature) allows(line []byte, isError bool, clues record.Clues) bool {
	return (isError || !s.vague) && (s.in == 0 || clues.Has(s.in)) && (s.with == nil || dialect.HasAny(line, s.with...))
}

// describe fills in what the row tells about a line. at is where its phrase stands.
func (s *signature) describe(f *record.Fault, line []byte, at hit) {
	f.Rank, f.Fix, f.Remedy, f.Fatal = s.rank, s.fix, s.remedy, s.fatal
	if s.cause != "" {
		f.Cause = s.cause
	}
	if s.stage != record.UnknownStage {
		f.Stage = s.stage
	}
	f.Summary = strings.ReplaceAll(s.summary, "{phrase}", "“"+string(line[at.start:at.end])+"”")
	if strings.Contains(s.summary, "{name}") {
		rest := line[at.end:]
		if s.nameAfter != "" {
			_, rest, _ = bytes.Cut(line, []byte(s.nameAfter))
		}
		f.Summary = withName(s.summary, nameAt(rest))
	}
	unit := record.Tokens
	if s.cause == record.OutOfMemory {
		unit = record.Bytes
	}
	f.Needed, f.Limit, f.Offered = quantity(line, s.needed, unit), quantity(line, s.limit, unit), quantity(line, s.offered, unit)
}

// withName returns "" where the name is missing, so that the message is quoted instead.
func withName(summary string, name []byte) string {
	if len(name) == 0 {
		return ""
	}
	return strings.ReplaceAll(summary, "{name}", "“"+string(name)+"”")
}

// nameAt returns the identifier or path at the start of b, within any quotes and brackets.
func nameAt(b []byte) []byte {
	const longest = 80
	b = bytes.TrimLeft(b, " :=\\'\"`[(*")
	end := 0
	for end < len(b) && (isWordByte(b[end]) || strings.IndexByte("./-+", b[end]) >= 0) {
		end++
	}
	if end > longest {
		return nil
	}
	return bytes.TrimRight(b[:end], ".")
}

// quantity reads the figure after the first of some phrases that has one. A figure without a unit has the given one.
func quantity(line []byte, after []string, unit record.Unit) record.Quantity {
	for _, phrase := range after {
		_, rest, found := bytes.Cut(line, []byte(phrase))
		if !found {
			continue
		}
		rest = scan.SkipSpace(rest)
		if size, ok := scan.Size(rest); ok {
			return record.Quantity{Value: size, Unit: record.Bytes}
		}
		count, width := scan.Count(rest)
		isDecimal := width+1 < len(rest) && rest[width] == '.' && scan.IsDigit(rest[width+1])
		if width > 0 && count > 0 && !isDecimal {
			return record.Quantity{Value: float64(count), Unit: unit}
		}
	}
	return record.Quantity{}
}

func isWordByte(c byte) bool { return scan.IsLetter(c) || scan.IsDigit(c) || c == '_' }
func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
