package engine

import (
	"slices"
	"strings"

	"tokscope/internal/model/doc"
)

const (
	// mostWithEvidence is how many of a document's findings show their lines in place.
	mostWithEvidence = 40
	// A finding shows its own line and the nearest that it cites, up to mostEvidence, or else its neighbours.
	mostEvidence    = 5
	longestEvidence = 600 // characters of a line
)

// FillLines gives a document's answer, findings and excerpts the text of the lines that they cite, word for word.
func (e *Engine) FillLines(d *doc.Document) error {
	var err error
	if a := d.Answer; a != nil && a.Evidence == nil {
		if a.Evidence, err = e.evidence(a.At, nil); err != nil {
			return err
		}
	}
	for i := range d.Findings[:min(len(d.Findings), mostWithEvidence)] {
		if f := &d.Findings[i]; f.Evidence == nil {
			if f.Evidence, err = e.evidence(f.At, f.Cited); err != nil {
				return err
			}
		}
	}
	for _, section := range d.Sections {
		for _, excerpt := range section.Lines {
			if err := e.fillText(excerpt.At.Source, excerpt.Lines); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *Engine) evidence(at doc.Ref, cited []int) ([]doc.LogLine, error) {
	if at.Line == 0 {
		return nil, nil
	}
	numbers := []int{at.Line}
	distance := func(n int) int { return max(n-at.Line, at.Line-n) }
	for _, n := range slices.SortedFunc(slices.Values(cited), func(a, b int) int { return distance(a) - distance(b) }) {
		if len(numbers) < mostEvidence && !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	if len(numbers) == 1 {
		numbers = append(numbers, at.Line-1, at.Line+1)
	}
	slices.Sort(numbers)
	lines := make([]doc.LogLine, len(numbers))
	for i, n := range numbers {
		lines[i].Number = n
	}
	err := e.fillText(at.Source, lines)
	isWordless := func(l doc.LogLine) bool { return strings.Trim(l.Text, " \t{}[],") == "" } // as a JSON document's brackets are
	if len(cited) == 0 && isWordless(lines[slices.Index(numbers, at.Line)]) {
		return nil, err
	}
	return slices.DeleteFunc(lines, isWordless), err
}

// fillText reads the lines that have only a number. One that the source lacks stays empty.
func (e *Engine) fillText(source string, lines []doc.LogLine) error {
	index := e.index(source)
	if index < 0 {
		return nil
	}
	s := e.sources[index]
	for i, line := range lines {
		if line.Text != "" || line.Number < 1 || line.Number > s.info.Lines {
			continue
		}
		read, err := s.line(line.Number, longestEvidence)
		if err != nil {
			return err
		}
		lines[i].Text = read.Text
	}
	return nil
}
