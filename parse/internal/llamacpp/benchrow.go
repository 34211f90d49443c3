package llamacpp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// A test is what one row of llama-bench measured, in tokens.
type test struct{ prompt, output, depth int }

// parseTest reads "pp512", "tg 128", "pp512+tg128 @ d4096" and ik_llama.cpp's "tg128@pp4096".
func parseTest(cell string) (t test, ok bool) {
	work, depth, deep := strings.Cut(cell, "@")
	first, second, _ := strings.Cut(work, "+")
	if !t.readPart(first) || second != "" && !t.readPart(second) {
		return t, false
	}
	if deep {
		t.depth, ok = scan.Whole(strings.Trim(depth, "dp "))
	}
	return t, (ok || !deep) && (t.prompt > 0 || t.output > 0)
}

// readPart reads "pp512" or "tg 128".
func (t *test) readPart(part string) (ok bool) {
	switch part = strings.TrimSpace(part); {
	case strings.HasPrefix(part, "pp"):
		t.prompt, ok = scan.Whole(strings.TrimSpace(part[len("pp"):]))
	case strings.HasPrefix(part, "tg"):
		t.output, ok = scan.Whole(strings.TrimSpace(part[len("tg"):]))
	}
	return ok
}

// name is the test without its depth, so that one test at several depths is one series.
func (t test) name() string {
	var parts []string
	if t.prompt > 0 {
		parts = append(parts, "pp"+strconv.Itoa(t.prompt))
	}
	if t.output > 0 {
		parts = append(parts, "tg"+strconv.Itoa(t.output))
	}
	return strings.Join(parts, "+")
}

// fields returns where the test's speed and time belong.
func (t test) fields() (speed, seconds record.Field) {
	switch {
	case t.output == 0:
		return record.PrefillTPS, record.PrefillS
	case t.prompt == 0:
		return record.DecodeTPS, record.DecodeS
	}
	return record.OverallTPS, record.TotalS
}

// results are the names of what a row measured. The rest are its settings, which its repetitions share.
var results = []string{"t/s", "test_time", "avg_ns", "stddev_ns", "avg_ts", "stddev_ts"}

// settings returns a scope that holds a row's settings.
func (b *bench) settings(row result, t test, line int) *record.Scope {
	scope := b.s.NewScope(b.setup(row, line))
	for _, f := range row {
		if !slices.Contains(results, f.name) {
			scope.Put(f.name, f.value)
		}
	}
	scope.Put("test", record.Str(t.name()))
	return scope
}

// summary returns a row's record.
func (b *bench) summary(row result, t test, scope *record.Scope, line int) *record.Draft {
	d := b.draft(record.Summary, t, scope, line)
	for _, f := range row {
		if slices.Contains(results, f.name) {
			d.Put(f.name, f.value)
		}
	}
	b.s.expectRepeat(line, 1) // with -v
	return d
}

func (b *bench) draft(kind record.Kind, t test, scope *record.Scope, line int) *record.Draft {
	d := b.s.Draft(benchFormat, kind, line)
	d.Scope = scope
	d.Set(record.PromptTokens, dialect.Positive(t.prompt))
	d.Set(record.OutputTokens, dialect.Positive(t.output))
	d.Set(record.ContextTokens, float64(t.depth))
	return d
}

func (b *bench) markdownRow(row result, line int) {
	t, isTest := parseTest(strings.Trim(row.text("test"), "*`"))
	mean, _ := speedIn(row.text("t/s"))
	switch {
	case !given(mean):
		b.s.Problem(line, noSpeed)
	case isTest:
		b.addSpeed(t, row.text("t/s"), b.settings(row, t, line), line)
	default: // a fork's or a home-made test, whose speed could be of either phase
		d := b.s.Draft(benchFormat, record.Other, line)
		d.Scope = b.setup(row, line)
		row.putIn(d)
		b.s.Add(d)
	}
}

const noSpeed = "A row of llama-bench has no speed."

// speedIn reads a cell such as "41.62 ± 0.35".
func speedIn(cell string) (mean, sd float64) {
	meanText, sdText := scan.MeanAndSpread(strings.Trim(cell, "*`"))
	var notation scan.Notation
	mean = orMissing(notation.Cell(meanText, false))
	return mean, orMissing(notation.Cell(sdText, false))
}

// addSpeed adds the record of a Markdown row.
func (b *bench) addSpeed(t test, cell string, scope *record.Scope, line int) {
	mean, sd := speedIn(cell)
	if !given(mean) {
		b.s.Problem(line, noSpeed)
		return
	}
	d := b.summary(result{{"t/s", cellValue(new(scan.Notation), "t/s", cell)}}, t, scope, line)
	speed, _ := t.fields()
	d.Set(speed, mean)
	d.Set(speed.With(record.SD), dialect.Positive(sd)) // one repetition prints 0, which is no measure of spread
	d.Set(record.Runs, dialect.Positive(b.repetitions))
	b.s.Add(d)
}

// csvRow passes over a row of totals, which has sums for its settings and no model.
func (b *bench) csvRow(row result, line int) {
	if slices.ContainsFunc(row, func(f fact) bool { return f.name == "model_type" }) && row.text("model_type", "model_filename") == "" {
		b.s.Problem(line, "A row of llama-bench names no model, and was left out.")
		return
	}
	b.dataRow(row, nil, line)
}

// dataRow reads a row of CSV, SQL or JSON. o is the object, which alone lists the repetitions.
func (b *bench) dataRow(row result, o *format.JSON, line int) {
	t := test{row.count("n_prompt"), row.count("n_gen"), row.count("n_depth")}
	if strings.Contains(row.text("test"), "@pp") { // ik_llama.cpp gives the depth as a prompt
		t.prompt, t.depth = 0, t.prompt
	}
	if t.name() == "" || !given(row.num("avg_ts")) {
		b.s.Problem(line, "A row of llama-bench has no test or no speed.")
		return
	}
	scope := b.settings(row, t, line)
	d := b.summary(row, t, scope, line)
	speed, seconds := t.fields()
	d.Set(speed, row.num("avg_ts"))
	d.Set(speed.With(record.SD), dialect.Positive(row.num("stddev_ts")))
	d.Set(seconds, scan.Nanoseconds.Convert(row.num("avg_ns")))
	d.Set(seconds.With(record.SD), dialect.Positive(scan.Nanoseconds.Convert(row.num("stddev_ns"))))
	d.Stamp(dialect.Stamp(row.text("test_time")))
	times, speeds := o.Get("samples_ns").List(), o.Get("samples_ts").List()
	d.Set(record.Runs, dialect.Positive(cmp.Or(len(speeds), b.repetitions)))
	b.s.Add(d)
	for i := range speeds {
		d := b.draft(record.Request, t, scope, speeds[i].Line)
		dialect.SetNumber(d, speed, &speeds[i], nil)
		if len(times) == len(speeds) {
			dialect.SetNumber(d, seconds, &times[i], scan.Nanoseconds)
		}
		b.s.Add(d)
	}
}
