package redact

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
)

const (
	previewLines    = 2000 // of each log
	previewLineSize = 2000 // bytes
	mostFreeTexts   = 150
	countedTexts    = 5000 // distinct ones, from which the rarest are listed
	freeTextSize    = 160  // bytes
)

var (
	standInShape = regexp.MustCompile(`hidden[ -]text[ -]\d+([ -]in[ -]place[ -]of[ -]a[ -]longer[ -]passage)?|(GPU-hidden|hidden|user|host|folder|secret)\d+|` +
		`person\d+@example\.com|(192\.0\.2|240\.\d+\.\d+)\.\d+|2001:db8::\w+:\w+`)
	// freeTextShape finds what a person or a program chose, as against a log's fixed wording: quoted text, paths and words after "=".
	freeTextShape = regexp.MustCompile(`"([^"]+)"(:?)|(?:^|\W)'([^']+)'(:?)|([\w.~:-]*[/\\][\w.@ -]*[/\\][^\s'",]+)|= ?([A-Za-z][^\s,;'")]*)`)
)

// A Preview collects what a user should look over before a share leaves.
type Preview struct {
	issued map[string]bool
	counts map[string]int
	texts  []string // in order of appearance
}

// NewPreview starts the preview of the logs that r has redacted. For logs that are shared as they are, r is nil.
func NewPreview(r *Redactor) *Preview {
	p := &Preview{issued: map[string]bool{}, counts: map[string]int{}}
	if r != nil {
		for _, standIns := range r.standIns {
			for _, s := range standIns {
				p.issued[s] = true
			}
		}
	}
	return p
}

// Add returns the first lines of a shared log that are not empty, with the stand-ins marked.
func (p *Preview) Add(ctx context.Context, name string, log *Log) (doc.SharedLog, error) {
	shared := doc.SharedLog{Name: name}
	p.count(name)
	last := 0
	err := log.scan(ctx, func(l *text.Line) {
		if len(l.Full) == 0 || l.Number == last || l.Redrawn {
			return
		}
		last = l.Number
		shared.Kept++
		if len(shared.Lines) < previewLines {
			line := strings.ToValidUTF8(string(l.Full[:min(len(l.Full), previewLineSize)]), "")
			shared.Lines = append(shared.Lines, doc.SharedLine{Number: l.Number, Parts: p.parts(line), Cut: len(l.Full) > previewLineSize})
			p.countFreeText(l, log.results.Has(l.Number) || isLogLine(l))
		}
	})
	shared.Total = log.text.Len()
	return shared, err
}

// parts cuts a line at the stand-ins, which are then the parts at odd places.
func (p *Preview) parts(line string) []string {
	var parts []string
	done := 0
	for _, at := range standInShape.FindAllStringIndex(line, -1) {
		if p.issued[line[at[0]:at[1]]] {
			parts = append(parts, line[done:at[0]], line[at[0]:at[1]])
			done = at[1]
		}
	}
	return append(parts, line[done:])
}

func (p *Preview) countFreeText(l *text.Line, printedByProgram bool) {
	line := string(l.Text[:min(len(l.Text), previewLineSize)])
	if !printedByProgram {
		p.count(line)
		return
	}
	for _, m := range freeTextShape.FindAllStringSubmatch(line, -1) {
		if isKey := m[2] != "" || m[4] != ""; !isKey {
			p.count(cmp.Or(m[1], m[3], m[5], m[6]))
		}
	}
}

func (p *Preview) count(s string) {
	s = strings.ToValidUTF8(strings.TrimSpace(s[:min(len(s), freeTextSize)]), "")
	own := standInShape.ReplaceAllString(s, "")
	if !strings.ContainsFunc(own, unicode.IsLetter) || nothing[strings.ToLower(own)] || p.counts[s] == 0 && len(p.texts) == countedTexts {
		return
	}
	if p.counts[s] == 0 {
		p.texts = append(p.texts, s)
	}
	p.counts[s]++
}

// FreeText lists the texts in the previewed lines that no rule replaced, each cut at its stand-ins.
// Paths and sentences come first, since names hide in them.
func (p *Preview) FreeText() (texts [][]string, more int) {
	rank := func(s string) int {
		switch {
		case strings.ContainsAny(s, `/\`):
			return 0
		case strings.Contains(s, " "):
			return 1
		}
		return 2
	}
	sorted := slices.SortedStableFunc(slices.Values(p.texts), func(a, b string) int { return rank(a) - rank(b) })
	for _, s := range sorted[:min(len(sorted), mostFreeTexts)] {
		texts = append(texts, p.parts(s))
	}
	return texts, len(sorted) - len(texts)
}
