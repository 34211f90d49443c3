package record

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Each generator leads to another encoding of a chunk.
func TestALongIntegerIsExact(t *testing.T) {
	b := NewBuilder("s")
	ids := []string{"1234567890123456789", "1234567890123456790", "-1234567890123456790", "9007199254740991"}
	for i, id := range ids {
		d := b.Draft("f", Other, i+1)
		d.Put("id", Integer(id))
		b.Add(d)
	}
	rows := All(b.Finish())
	for i, id := range ids {
		if v := rows.At(i).Get("id"); v.String() != id || string(v.AppendJSON(nil)) != id || v != Integer(id) {
			t.Errorf("%s became %s", id, v)
		}
	}
	if groups := rows.GroupBy("id"); len(groups) != len(ids) || Integer(ids[0]).Compare(Integer(ids[1])) >= 0 || Integer(ids[3]) != Num(1<<53-1) {
		t.Errorf("%d groups of %d ids, or they compare wrongly", len(groups), len(ids))
	}
}

func TestRolesAreOverlaidOnACopy(t *testing.T) {
	b := NewBuilder("s")
	b.Add(b.Draft("f", Request, 1))
	table := b.Finish()
	overlaid := table.WithRoles(func(Row) (Role, bool) { return Warmup, true })
	if All(table).At(0).Role() != Measured || All(overlaid).At(0).Role() != Warmup || overlaid.ID != table.ID {
		t.Error("the overlay changed its table, or is not of the same source")
	}
}

func TestEveryValueComesBackExactly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	generators := map[string]func(i int) Value{
		"constant":   func(int) Value { return Str("same") },
		"few":        func(int) Value { return Num(float64(rng.IntN(9)) / 4) },
		"decimal":    func(int) Value { return Num(float64(rng.IntN(2e8)-1e8) / 1000) },
		"long texts": func(i int) Value { return Str(strings.Repeat("long ", 1+i%7*(i%1000/999)*20_000) + fmt.Sprint(i)) },
		"texts":      func(i int) Value { return Str(fmt.Sprint("t", i)) },
		"raw":        func(int) Value { return Num(rng.NormFloat64() * 1e-3) },
		"extremes":   func(i int) Value { return Num([]float64{0, math.MaxFloat64, -5e-324, math.MinInt32, float64(i)}[i%5]) },
		"mixed":      func(i int) Value { return []Value{Num(float64(i)), Str("x"), Flag(i%2 == 0), {}}[rng.IntN(4)] },
		"gappy":      func(i int) Value { return []Value{Num(float64(i) / 10), {}}[i%2] },
		"sparse":     func(i int) Value { return map[bool]Value{true: Num(float64(i))}[i%100 == 7] },
		"late":       func(i int) Value { return map[bool]Value{true: Num(1)}[i > 2*chunkRows] },
	}
	const n = 2*chunkRows + 500
	want := map[string][]Value{}
	for name, next := range generators {
		for i := range n {
			want[name] = append(want[name], next(i))
		}
	}
	b := NewBuilder("s")
	for i := range n {
		d := b.Draft("f", Other, i+1)
		for name := range generators {
			d.Put(name, want[name][i])
		}
		b.Add(d)
	}
	rows := All(b.Finish())
	for name, values := range want {
		col := Col(name)
		for i, v := range values {
			if got := col.Of(rows.At(i)); got != v {
				t.Fatalf("%s, row %d: got %v, want %v", name, i, got, v)
			}
		}
	}
}

func TestDerive(t *testing.T) {
	type fields = map[Field]float64
	for name, c := range map[string]struct {
		kind   Kind
		in     fields
		want   fields
		absent []Field
	}{
		"rate from time":     {Request, fields{OutputTokens: 100, DecodeS: 4}, fields{DecodeTPS: 25}, nil},
		"time from rate":     {Request, fields{PromptTokens: 100, PrefillTPS: 400}, fields{PrefillS: 0.25}, nil},
		"printed wins":       {Request, fields{OutputTokens: 100, DecodeS: 4, DecodeTPS: 24.75}, fields{DecodeTPS: 24.75}, nil},
		"one token":          {Request, fields{OutputTokens: 1, DecodeS: 1e-6, DecodeTPS: 1e6}, fields{SetAside: 1}, []Field{DecodeTPS}},
		"no time":            {Request, fields{PromptTokens: 5, PrefillS: 0}, nil, []Field{PrefillTPS, SetAside}},
		"infinity":           {Request, fields{DecodeTPS: math.Inf(1)}, nil, []Field{DecodeTPS}},
		"other time":         {Request, fields{TotalS: 10, LoadS: 1, PrefillS: 2, DecodeS: 3}, fields{OtherS: 4}, nil},
		"parts overlap":      {Request, fields{TotalS: 4, PrefillS: 2, DecodeS: 3}, nil, []Field{OtherS}},
		"whole prompt":       {Request, fields{PromptTokens: 7, CachedTokens: 93}, fields{ContextTokens: 100}, nil},
		"draft rate":         {Interval, fields{DraftTokens: 8, DraftAccepted: 2}, fields{DraftRate: 0.25}, nil},
		"means of a summary": {Summary, fields{OutputTokens: 100, DecodeS: 4}, nil, []Field{DecodeTPS}},
	} {
		b := NewBuilder("s")
		d := b.Draft("f", c.kind, 1)
		for f, v := range c.in {
			d.Set(f, v)
		}
		b.Add(d)
		r := All(b.Finish()).At(0)
		for f, want := range c.want {
			if got, ok := r.Num(f); !ok || got != want {
				t.Errorf("%s: %s = %v, want %v", name, f.Name(), r.Value(f), want)
			}
		}
		for _, f := range c.absent {
			if r.Has(f) {
				t.Errorf("%s: %s = %v, want none", name, f.Name(), r.Value(f))
			}
		}
	}
}

func TestScopesAndOrder(t *testing.T) {
	b := NewBuilder("a.log")
	outer := b.NewSetup("engine", 1)
	inner := b.NewScope(outer)
	for _, line := range []int{9, 3} {
		d := b.Draft("f", Request, line)
		d.Scope = inner
		d.Put("model", Str("theirs"))
		if line == 3 {
			d.Put("threads", Num(2))
		}
		b.Add(d)
	}
	outer.Put("threads", Num(8)) // after the rows
	outer.Set(Model, Str("ours"))
	rows := All(b.Finish())

	var enc Encoder
	got := string(enc.Append(nil, rows.At(0)))
	want := `{"source":"a.log","format":"f","kind":"request","line":3,"role":"measured","status":"ok","model":"ours","fields":{"model":"theirs","threads":2}}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	last := rows.At(1)
	if Col("threads").Of(last) != Num(8) || Col("fields.model").Of(last) != Str("theirs") || last.Setup().Engine != "engine" {
		t.Errorf("line 9 inherits wrongly: %s", enc.Append(nil, last))
	}
}

func TestGroupByAcrossTables(t *testing.T) {
	table := func(name string, engines ...string) *Table {
		b := NewBuilder(name)
		for i, eng := range engines {
			d := b.Draft("f", Request, i+1)
			d.Put("eng", Str(eng))
			d.Put("n", Num(float64(i%2)))
			b.Add(d)
		}
		return b.Finish()
	}
	var got []string
	for _, g := range All(table("a", "x", "y", "x", ""), table("empty"), table("b", "y", "y")).GroupBy("eng", "n") {
		got = append(got, fmt.Sprint(g.Key, g.Rows.Len()))
	}
	if want := []string{"[x 0] 2", "[y 1] 2", "[ 1] 1", "[y 0] 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesPastTheLimitAreDropped(t *testing.T) {
	b := NewBuilder("s")
	for i := range MaxNames + 5 {
		b.At = i + 1
		d := b.Draft("f", Other, i+1)
		d.Put(fmt.Sprint("k", i), Num(1))
		b.Add(d)
	}
	table := b.Finish()
	if len(table.Names()) != MaxNames || table.Len() != MaxNames+5 {
		t.Errorf("%d names and %d records", len(table.Names()), table.Len())
	}
	if got := All(table).At(MaxNames - 1).Get(fmt.Sprint("k", MaxNames-1)); got != Num(1) {
		t.Errorf("the last name kept holds %v", got)
	}
	if p := table.Problems; len(p) != 1 || p[0].Line != MaxNames+1 || p[0].Count != 5 {
		t.Errorf("problems: %+v", p)
	}
}

func TestTextSurvivesJSON(t *testing.T) {
	const text = "\"\\\x1b[2J\u009b\n</script>é"
	encoded := Str(text).AppendJSON(nil)
	var back string
	if err := json.Unmarshal(encoded, &back); err != nil || back != text || slices.Contains(encoded, 0x1b) {
		t.Errorf("%s came back as %q (%v)", encoded, back, err)
	}
}
