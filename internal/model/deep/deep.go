// Package deep copies a value with all that it points to, unexported fields included.
// The libraries that do this link in crypto/elliptic, which is 200 KB of the site.
//
// Pointers to one value stay pointers to one value. A pointer into the middle of a struct or a slice gets a
// copy of its own. Functions and channels are shared, and a strings.Builder, which refuses to be copied, begins empty.
// A field tagged `copy:"shared"` is not followed, and one tagged `copy:"skip"` is left zero.
package deep

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// Copy returns a copy of *v. Pointers of the shared types stay as they are.
func Copy[T any](v *T, shared ...reflect.Type) *T {
	c := copier{shared: shared, copies: map[address]reflect.Value{}, plans: map[reflect.Type][]field{}}
	c.detach(reflect.ValueOf(&v).Elem())
	for len(c.shallow) > 0 {
		next := c.shallow[len(c.shallow)-1]
		c.shallow = c.shallow[:len(c.shallow)-1]
		c.detach(next)
	}
	return v
}

type copier struct {
	shared []reflect.Type
	copies map[address]reflect.Value
	// shallow is the copies that are yet to be detached. Recursion down a long list would overflow a browser's stack.
	shallow []reflect.Value
	plans   map[reflect.Type][]field
}

// An address includes its type, since a struct and its first field lie at one place.
type address struct {
	at unsafe.Pointer
	of reflect.Type
}

// A field is one that a shallow copy of its struct does not settle.
type field struct {
	index int
	skip  bool
}

// detach makes v, which is settable, share nothing with the value that it was assigned from.
func (c *copier) detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Map:
		if !v.IsNil() && !slices.Contains(c.shared, v.Type()) {
			v.Set(c.referent(v))
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(c.copyOf(v.Elem()))
		}
	case reflect.Slice:
		if !v.IsNil() {
			copied := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
			reflect.Copy(copied, v)
			v.Set(copied)
			c.detachElements(v)
		}
	case reflect.Array:
		c.detachElements(v)
	case reflect.Struct:
		for _, f := range c.plan(v.Type()) {
			member := v.Field(f.index)
			member = reflect.NewAt(member.Type(), member.Addr().UnsafePointer()).Elem() // settable even if unexported
			if f.skip {
				member.SetZero()
			} else {
				c.detach(member)
			}
		}
	default:
	}
}

func (c *copier) detachElements(v reflect.Value) {
	if c.refers(v.Type().Elem()) {
		for i := range v.Len() {
			c.detach(v.Index(i))
		}
	}
}

func (c *copier) copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	c.detach(copied)
	return copied
}

// referent returns the one copy of a pointer or a map.
func (c *copier) referent(v reflect.Value) reflect.Value {
	key := address{v.UnsafePointer(), v.Type()}
	if copied, ok := c.copies[key]; ok {
		return copied
	}
	if v.Kind() == reflect.Map {
		copied := reflect.MakeMapWithSize(v.Type(), v.Len())
		c.copies[key] = copied
		for entries := v.MapRange(); entries.Next(); {
			copied.SetMapIndex(c.copyOf(entries.Key()), c.copyOf(entries.Value()))
		}
		return copied
	}
	copied := reflect.New(v.Type().Elem())
	c.copies[key] = copied
	copied.Elem().Set(v.Elem())
	c.shallow = append(c.shallow, copied.Elem())
	return copied
}

// refers reports whether a value of type t may refer to memory that can change.
func (c *copier) refers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Interface, reflect.Slice:
		return true
	case reflect.Array:
		return c.refers(t.Elem())
	case reflect.Struct:
		return len(c.plan(t)) > 0
	default:
		return false
	}
}

func (c *copier) plan(t reflect.Type) []field {
	fields, ok := c.plans[t]
	if ok {
		return fields
	}
	for i := range t.NumField() {
		f := t.Field(i)
		switch tag := f.Tag.Get("copy"); {
		case tag == "skip", t == reflect.TypeFor[strings.Builder]():
			fields = append(fields, field{index: i, skip: true})
		case tag != "shared" && c.refers(f.Type):
			fields = append(fields, field{index: i})
		}
	}
	c.plans[t] = fields
	return fields
}
