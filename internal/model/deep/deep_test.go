package deep

import (
	"reflect"
	"strings"
	"testing"
)

type unit struct{ name string }

type node struct {
	n       int
	self    *node
	list    []*node
	byNode  map[*node][]int
	held    interface{ size() int }
	unit    *unit
	text    strings.Builder
	sealed  []int `copy:"shared"`
	scratch []int `copy:"skip"`
}

func (n *node) size() int { return n.n }

func TestACopySharesOnlyWhatItIsToldTo(t *testing.T) {
	leaf := &node{n: 2}
	root := &node{n: 1, list: []*node{leaf}, byNode: map[*node][]int{leaf: {3}}, held: leaf, unit: &unit{"s"}, sealed: []int{4}, scratch: []int{5}}
	root.self = root
	root.text.WriteString("a")
	c := Copy(root, reflect.TypeFor[*unit]())
	leaf.n, root.byNode[leaf][0], root.sealed[0] = 20, 30, 40
	c.text.WriteString("b")
	if c == root || c.self != c || c.list[0].n != 2 || c.held != c.list[0] || c.byNode[c.list[0]][0] != 3 {
		t.Errorf("the copy's own parts are %+v", c)
	}
	if c.unit != root.unit || c.sealed[0] != 40 || c.scratch != nil || c.text.String() != "b" || root.text.String() != "a" {
		t.Errorf("the copy's shared and skipped parts are %+v", c)
	}
}
