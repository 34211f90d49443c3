package filter

import (
	"errors"
	"fmt"
	"testing"

	"tokscope/internal/model/record"
)

func testRows() record.Rows {
	b := record.NewBuilder("a.log")
	for i, r := range []struct {
		eng     string
		n, peak record.Value
	}{{"vz", record.Num(512), record.Num(1)}, {"mlx q4", record.Num(8192), record.Value{}}, {"VZ", record.Str("n/a"), record.Value{}}, {}} {
		d := b.Draft("f", record.Request, i+1)
		d.Put("eng", record.Str(r.eng))
		d.Put("N", r.n)
		d.Put("peak GB", r.peak)
		d.Put("status", record.Num(float64(200+100*i)))
		d.Put("id", record.Integer(fmt.Sprint(1234567890123456789+i)))
		d.SetText(record.Level, []string{record.Info, record.Warning, record.Error, ""}[i])
		d.SetText(record.RequestID, fmt.Sprint(8+i))
		d.Set(record.Time, float64(86400*(365+i)+3600*i))
		b.Add(d)
	}
	t := b.Finish()
	t.LineText = func(line int) string { return []string{"", "Out of Memory", "fine", "memory ok", "x"}[line] }
	return record.All(t)
}

func selected(text string) (string, error) {
	f, err := Parse(text)
	if err != nil {
		return "", err
	}
	rows, err := f.Apply(testRows())
	lines := ""
	for r := range rows.All() {
		lines += fmt.Sprint(r.Line())
	}
	return lines, err
}

func TestFilter(t *testing.T) {
	for text, want := range map[string]string{
		"": "1234", "eng=vz": "1", "eng==vz": "1", `eng=vz,"mlx q4"`: "12", "eng!=vz": "234", "eng!=vz,VZ": "24", "eng~vz": "13",
		"!eng~vz": "24", "N>=8192": "2", "N >= 512 N<8192": "1", "N<=8192": "12", "N=512.0": "1", "N=n/a": "3", "N": "123", "!N": "4",
		`"peak GB">0`: "1", "memory": "13", `"of memory"`: "1", `!"memory"`: "24", `"eng"`: "", "request>9": "34", "request=8": "1",
		"source=a.log kind=request": "1234", "decode_tps>1": "", "time>=1971-01-03": "34", "time<1971-01-01T00:01": "1",
		"eng=vz or N=8192": "12", "N>1 and eng=vz": "1", "N>1 eng=vz OR !N": "14", `"or"`: "13", "eng=or": "",
		"level=ERROR": "3", "level=warn,Info": "12", "level!=ERROR": "124", "kind=Request": "1234",
		"status=500": "4", "status>=400": "34", "status!=200,300": "34", "status=OK": "1234", "status=failed,300": "2",
		"id=1234567890123456790": "2", "id>1234567890123456790": "34",
		"time>=01:00 time<3:00": "23", "time=02:00": "3", "time>02:00:01": "4",
	} {
		if got, err := selected(text); got != want || err != nil {
			t.Errorf("%s: got lines %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestMistakesArePointedAt(t *testing.T) {
	for text, want := range map[string]string{
		"N=1 egn=vz":      "No record has a field named \"egn\". Did you mean \"eng\"?\n  N=1 egn=vz\n      ^^^",
		"N=>5":            "=> is no operator. Use = != < <= > >= or ~.\n  N=>5\n   ^^",
		"N=":              "A value is missing after N=.\n  N=\n   ^",
		"N>8,192":         "> takes one value, written without commas.\n  N>8,192\n    ^^^^^",
		`é "open`:         "This quote is never closed.\n  é \"open\n    ^^^^^",
		"N=1 or":          "or needs a term on each side. To look for the word itself, put it in quotes.\n  N=1 or\n      ^^",
		"time>25:00":      "time takes a time of day such as 13:00, or a date such as 2026-03-02T13:00.\n  time>25:00\n       ^^^^^",
		"=5":              "A field name or some text is missing here.\n  =5\n  ^",
		"decode_tps>fast": "decode_tps is a number, and \"fast\" is not.\n  decode_tps>fast\n             ^^^^",
	} {
		if _, err := selected(text); err == nil || err.Error() != want {
			t.Errorf("%s: got\n%v\nwant\n%s", text, err, want)
		}
	}
}

func TestWhyEmpty(t *testing.T) {
	for text, want := range map[string]string{
		"N=512":               "",
		"N>1 eng=mlx":         `No record passes eng=mlx. Its values here include vz, "mlx q4" and VZ.`,
		"eng=vz N>1000":       "N>1000 leaves nothing of the 1 record that passes the terms before it.",
		"decode_tps>1":        "No record passes decode_tps>1. None has that field.",
		`status>600 or "cat"`: `No record passes status>600. Its values here go from 200 to 500. No record passes "cat".`,
	} {
		f, _ := Parse(text)
		if got := f.WhyEmpty(testRows()); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzFilter(f *testing.F) {
	f.Add(`eng="a \"b\"",c !N>=5 "x"`, `a\`)
	f.Fuzz(func(t *testing.T, text, value string) {
		if _, err := selected(text); err != nil && (!errors.As(err, new(*Error)) || err.Error() == "") {
			t.Errorf("%q: %v", text, err)
		}
		if text == "" || value == "" {
			return
		}
		parsed, err := Parse(Term(text, "=", value))
		if err != nil || len(parsed.alternatives[0]) != 1 || parsed.alternatives[0][0].name != text || parsed.alternatives[0][0].values[0] != value {
			t.Errorf("Term(%q, %q) parses as %+v (%v)", text, value, parsed, err)
		}
	})
}
