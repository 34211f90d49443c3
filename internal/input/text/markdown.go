package text

import "bytes"

// People paste logs as Markdown code: between fences, between backticks that touch the text, or indented.

const codeIndent = "    "

func isFence(b []byte) bool {
	if len(b) < 3 || len(b) > 40 || b[0] != '`' && b[0] != ' ' {
		return false
	}
	info, ok := bytes.CutPrefix(bytes.TrimLeft(b, " "), []byte("```"))
	return ok && !bytes.ContainsAny(bytes.TrimSpace(info), " =:,{")
}

// unticked returns where b begins and ends without the backticks that open or close a span of
// code around it. Backticks within the line mean that it is prose, which is left whole, unless it is JSON.
func unticked(b []byte) (start, end int) {
	end = len(bytes.TrimRight(b, "`"))
	start = end - len(bytes.TrimLeft(b[:end], "`"))
	if inner := b[start:end]; bytes.IndexByte(inner, '`') >= 0 && (inner[0] != '{' || inner[len(inner)-1] != '}') {
		return 0, len(b)
	}
	return start, end
}

// withoutClosingTicks returns a line of Source.Line so that it ends as its Line.Text did.
func withoutClosingTicks(line string) string {
	if len(line) == 0 || line[len(line)-1] != '`' {
		return line
	}
	_, end := unticked([]byte(line))
	return line[:end]
}

// isIndented reports whether lines are one block of indented code, with at most some prose set apart at either end.
func isIndented(lines []Line) bool {
	const mostProse = 6
	first, last, prose := -1, -1, 0
	for i := range lines {
		switch b := lines[i].Full; {
		case len(b) == 0, i > 0 && lines[i-1].Number == lines[i].Number:
		case !bytes.HasPrefix(b, []byte(codeIndent)):
			prose++
			if prose > mostProse || last == i-1 && last >= 0 {
				return false
			}
		case first < 0 && i > 0 && len(lines[i-1].Full) > 0, first >= 0 && prose > 0:
			return false
		default:
			last, prose = i, 0
			if first < 0 {
				first = i
			}
		}
	}
	return first >= 0
}
