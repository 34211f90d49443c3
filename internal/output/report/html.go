package report

import (
	"html"
	"slices"
	"strings"

	"github.com/vugu/vugu"
)

// writeNode writes a built component as HTML. Vugu's own static renderer parses every text again
// with a whole HTML parser, which would add 60 KB to the site. Vugu has escaped InnerHTML already.
func writeNode(b *strings.Builder, built *vugu.BuildResults, n *vugu.VGNode) {
	switch {
	case n.Component != nil:
		writeNode(b, built, built.ResultFor(n.Component).Out[0])
	case n.Type == vugu.TextNode:
		b.WriteString(html.EscapeString(n.Data))
	case n.Type == vugu.ElementNode:
		b.WriteString("<" + n.Data)
		for _, a := range n.Attr {
			b.WriteString(" " + a.Key + `="` + html.EscapeString(a.Val) + `"`)
		}
		b.WriteString(">")
		if n.InnerHTML != nil {
			b.WriteString(*n.InnerHTML)
		}
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			writeNode(b, built, child)
		}
		if !slices.Contains(voidElements, n.Data) {
			b.WriteString("</" + n.Data + ">")
		}
	}
}

var voidElements = []string{"meta", "br", "hr"}
