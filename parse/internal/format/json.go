package format

import (
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// A JSON is a node of a parsed JSON value. Its methods accept nil, so look-ups chain.
type JSON struct {
	Key           string // its name in the enclosing object
	Line, EndLine int
	Shape         Shape
	Value         record.Value // of a Scalar; absent for null, "", NaN and Infinity
	Items         []JSON       // of an Array or an Object, in the source's order
}

// A Shape is the kind of a JSON node.
type Shape uint8

// The shapes.
const (
	Scalar Shape = iota
	Array
	Object
)

// Get returns an object's member, or nil.
func (j *JSON) Get(key string) *JSON {
	if j != nil && j.Shape == Object {
		for i := range j.Items {
			if j.Items[i].Key == key {
				return &j.Items[i]
			}
		}
	}
	return nil
}

// List returns an array's items, or nil.
func (j *JSON) List() []JSON {
	if j == nil || j.Shape != Array {
		return nil
	}
	return j.Items
}

// Num returns the node's number, also where it is written as a string.
func (j *JSON) Num() (float64, bool) {
	if j == nil {
		return 0, false
	}
	if j.Value.Type() == record.Text {
		text := strings.TrimSpace(j.Value.String())
		if v, n := scan.Float(text); n > 0 && n == len(text) {
			return record.Num(v).Num()
		}
	}
	return j.Value.Num()
}

// Text returns a scalar as text, or "".
func (j *JSON) Text() string {
	if j == nil {
		return ""
	}
	return j.Value.String()
}

// EachScalar calls put for the scalars of an object and of the objects within it,
// under dotted names that begin with prefix. It passes over arrays.
func (j *JSON) EachScalar(prefix string, put func(name string, v record.Value)) {
	if j == nil || j.Shape != Object {
		return
	}
	for i := range j.Items {
		switch item := &j.Items[i]; {
		case item.Shape == Object:
			item.EachScalar(prefix+item.Key+".", put)
		case item.Value.Present():
			put(prefix+item.Key, item.Value)
		}
	}
}
