package text

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"tokscope/internal/model/scan"
)

const (
	narrowestScreen = 60
	widestScreen    = 400
	// Prose around a pasted log is not wrapped with it, so one line in this many may be wider than the screen.
	widerOneIn = 6
	// In a log of fewer lines, a single break may be all the sign there is.
	shortLog = 100
	// Joining must keep this share of the figures. Fragments do yield a few of their own.
	figuresKept = 0.75
)

var usualScreens = []int{80, 100, 119, 120, 132, 160}

// A wrapGuess is a wrapping, and what the start of the source says for it.
type wrapGuess struct {
	wrapping
	joined    int             // breaks that it would join
	bracketed int             // those of them within brackets
	atEdge    int             // those of them at the last column
	cut       int             // those of them that look cut
	kinds     map[string]bool // how the rest begins at each of those, since one pair of lines may repeat
	figureCut bool            // a short rest has a number in it
	unjoined  int             // full lines that are followed by an entry
	wider     int             // lines that are wider than its screen
}

// isEvident reports whether the text alone shows the wrapping, whatever is read from it.
func (g *wrapGuess) isEvident() bool {
	const fewestCuts, fewestKinds = 2, 5
	enough := len(g.kinds) >= fewestKinds || g.cut >= fewestCuts && g.fitsScreen() && g.wider == 0
	return g.bracketed == g.joined && g.wider == 0 || enough && g.cut*2 > g.joined && g.joined > 2*(g.unjoined+g.wider)
}

// support ranks guesses. Wrapping between words explains every break at the last column too, but makes
// few of them there; and it seldom leaves a space at the end of a line by chance.
func (g *wrapGuess) support() float64 {
	switch {
	case !g.byWords:
		return float64(g.atEdge) / 0.5
	case !g.trimmed:
		return float64(g.joined) / 0.5
	}
	return float64(g.joined)
}

// fitsScreen reports whether lines end at the last column of a screen of a usual width.
func (g *wrapGuess) fitsScreen() bool { return !g.byWords && slices.Contains(usualScreens, g.width) }

// isLikely reports whether the user should hear of a wrapping that was not undone.
func (g *wrapGuess) isLikely() bool {
	return g.figureCut && (g.isEvident() || g.fitsScreen() && (g.cut == g.joined || g.atEdge > 3) && g.unjoined+g.wider == 0)
}

// learnWrapping sets s.wrap if the lines of head were wrapped, and s.doubt if they may have been.
// try reads head as s splits it.
func (s *splitter) learnWrapping(head []byte, try func() Trial) {
	if bytes.Contains(head, []byte("\n"+JoinedMark)) {
		return // they have been joined before
	}
	var lines [][]byte
	for rest := cutTo(head, judgedSize); len(rest) > 0; {
		var line []byte
		line, rest = cutLine(rest)
		lines = append(lines, line)
	}
	guesses := guessWrappings(fenced(lines))
	if len(guesses) == 0 {
		return
	}
	unjoined := try().Figures
	var best *wrapGuess
	most := -1
	for _, g := range guesses {
		// The likeliest guess that gains figures stands, unless every line breaks at one place, where a space may have been lost.
		if most > unjoined && len(best.kinds) > 1 {
			break
		}
		s.wrap = &g.wrapping
		read := try().Figures
		if read > most && (read > unjoined || g.isEvident() && float64(read) >= figuresKept*float64(unjoined)) {
			best, most = g, read
		}
	}
	if best != nil {
		s.wrap = &best.wrapping
		return
	}
	s.wrap = nil
	if i := slices.IndexFunc(guesses, (*wrapGuess).isLikely); i >= 0 {
		s.doubt = fmt.Sprintf("This log looks wrapped at %d columns, but its lines could not be rejoined with confidence, so figures may be "+
			"cut or missing. Save the output to a file, or copy it from a wider window.", guesses[i].width)
	}
}

// fenced returns the lines between Markdown's fences, or all if there are none. The prose around a log is not wrapped with it.
func fenced(lines [][]byte) [][]byte {
	var inside [][]byte
	open := false
	for _, line := range lines {
		switch {
		case isFence(line):
			open = !open
			inside = append(inside, nil)
		case open:
			inside = append(inside, line)
		}
	}
	if mostProse := shortLog / 2; len(inside) == 0 || len(lines)-len(inside) > max(len(inside), mostProse) {
		return lines // any fences are within the log, as in a model's reply
	}
	return inside
}

// guessWrappings returns the ways in which lines may have been wrapped, the likeliest first.
func guessWrappings(lines [][]byte) []*wrapGuess {
	hard, full := atLastColumn(lines, false)
	if inBytes, fullInBytes := atLastColumn(lines, true); fullInBytes > full && (inBytes.width <= hard.width || fullInBytes > 2*full) {
		hard = inBytes
	}
	widest := 0
	for _, line := range lines {
		if bytes.IndexByte(line, '\r') < 0 {
			widest = max(widest, new(wrapping).columns(line))
		}
	}
	candidates := []wrapping{hard, {width: widest, byWords: true}, {width: widest, byWords: true, trimmed: true}}
	var guesses []*wrapGuess
	for _, w := range candidates {
		if w.width < narrowestScreen || w.width > widestScreen || !w.mayJoin(lines) {
			continue
		}
		if g := weigh(w, lines); g.joined > 0 && g.joined >= g.wider && (2*g.joined >= g.unjoined || len(lines) < shortLog) {
			guesses = append(guesses, g)
		}
	}
	slices.SortStableFunc(guesses, func(a, b *wrapGuess) int { return cmp.Compare(b.support(), a.support()) })
	return guesses
}

// atLastColumn returns the wrapping within words at the commonest width that few lines exceed, and how many lines have it.
func atLastColumn(lines [][]byte, inBytes bool) (w wrapping, full int) {
	w = wrapping{inBytes: inBytes}
	var counts [widestScreen + 2]int
	for _, line := range lines {
		if bytes.IndexByte(line, '\r') < 0 {
			counts[min(w.columns(line), widestScreen+1)]++
		}
	}
	wider := counts[widestScreen+1]
	for n := widestScreen; n >= narrowestScreen && wider <= len(lines)/widerOneIn; n-- {
		if counts[n] > 0 && (w.width == 0 || counts[n] > 2*wider && counts[n] > counts[w.width]) {
			w.width = n
		}
		wider += counts[n]
	}
	w.trimmed = !slices.ContainsFunc(lines, func(b []byte) bool { return bytes.HasSuffix(b, []byte(" ")) })
	return w, counts[w.width]
}

// mayJoin reports, at less cost than weigh, whether w could join any two lines.
func (w *wrapping) mayJoin(lines [][]byte) bool {
	for i := 1; i < len(lines); i++ {
		if len(lines[i-1]) >= w.width-widestGap-len(firstWord(lines[i])) && w.joins(lines[i-1], lines[i]) {
			return true
		}
	}
	return false
}

// weigh learns how entries begin under a wrapping, and counts the signs for and against it.
func weigh(w wrapping, lines [][]byte) *wrapGuess {
	g := &wrapGuess{wrapping: w, kinds: map[string]bool{}}
	g.starts = w.learnStarts(lines)
	for i, line := range lines {
		switch {
		case g.columns(line) > g.width && bytes.IndexByte(line, '\r') < 0:
			g.wider++
		case i+1 == len(lines) || !g.isFull(line, lines[i+1]):
		case !g.joins(line, lines[i+1]):
			g.unjoined++
		default:
			g.joined++
			if g.columns(line) == g.width {
				g.atEdge++
			}
			if isInBrackets(line, lines[i+1]) {
				g.bracketed++
			}
			if looksCut(line, lines[i+1]) {
				g.cut++
				g.kinds[startKey(lines[i+1])] = true
				g.figureCut = g.figureCut || len(lines[i+1]) < len(line) && bytes.ContainsAny(lines[i+1], "0123456789")
			}
		}
	}
	return g
}

// learnStarts returns the keys of the lines that cannot be the rest of the one above.
func (w *wrapping) learnStarts(lines [][]byte) map[string]bool {
	counts := map[string]int{}
	entries, headed := 0, 0
	for i, line := range lines {
		line = cleanStart(line)
		if len(line) == 0 || i > 0 && w.isFull(lines[i-1], lines[i]) && !isAfterShortLine(lines[i-1], lines[i], w.width) {
			continue
		}
		counts[startKey(line)]++
		entries++
		if hasLoggersHeader(line) {
			headed++
		}
	}
	// Among entries with a logger's header, a start that is seen once is likelier a break that lost many spaces.
	fewest := 1
	if w.trimmed && headed*3 > entries*2 {
		fewest = 2
	}
	starts := map[string]bool{}
	for key, n := range counts {
		starts[key] = n >= fewest
	}
	return starts
}

// isAfterShortLine reports whether line follows one that is only full because line's first word is so long.
func isAfterShortLine(before, line []byte, width int) bool {
	return len(before) < width/2 && len(firstWord(line)) < len(line)
}

// isInBrackets reports whether next closes a round bracket that line opened.
func isInBrackets(line, next []byte) bool {
	depth := func(b []byte) int { return bytes.Count(b, []byte("(")) - bytes.Count(b, []byte(")")) }
	return depth(line) > 0 && depth(next) < 0
}

// looksCut reports whether the break between two lines lies where no line of a log would end, or none begin.
func looksCut(line, next []byte) bool {
	if isOpenRow(line) && bytes.ContainsAny(next, bars) {
		return true
	}
	for _, separator := range []string{",", "\t", ";", "|", "="} {
		if n := bytes.Count(line, []byte(separator)); n > 1 && n == bytes.Count(next, []byte(separator)) {
			return false // two rows of one table
		}
	}
	last, first := line[len(line)-1], next[0]
	switch {
	case scan.HasPrefix(scan.SkipSpace(next), "= "), isInBrackets(line, next):
		return true
	case scan.HasPrefix(next, "  ") || first == '\t':
		return false
	case bytes.IndexByte([]byte(" ,.:;)]}=%/'"), first) >= 0, bytes.IndexByte([]byte(" ,=(_/"), last) >= 0:
		return true
	}
	return (isLetter(last) || isDigit(last)) && (isDigit(first) || first >= 'a' && first <= 'z' || first == '_')
}
