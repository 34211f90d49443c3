package record

import "sort"

type heading struct {
	line   int
	readAt int // the line being read when it was set
	text   string
}

// SetHeading labels the records from line on, whenever they are added. Call it in line order.
// A heading that an instance printed labels only that instance's records.
func (b *Builder) SetHeading(line int, text string) {
	b.headings[b.Instance] = append(b.headings[b.Instance], heading{line, b.At, text})
}

// HeadingAt returns the heading above a line of the instance being read, or "".
func (b *Builder) HeadingAt(line int) string { return b.headingOf(b.Instance, line).text }

func (b *Builder) headingOf(instance string, line int) heading {
	nearest := lastHeading(b.headings[""], line)
	if instance != "" {
		if own := lastHeading(b.headings[instance], line); own.line > nearest.line && own.text != "" {
			return own
		}
	}
	return nearest
}

func lastHeading(headings []heading, line int) heading {
	i := sort.Search(len(headings), func(i int) bool { return headings[i].line > line })
	if i == 0 {
		return heading{}
	}
	return headings[i-1]
}
