package sensors

import (
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// codeCarbon reads emissions.csv, which has the totals of a run in each row. Its energies are in
// kWh, and its powers are the last readings in older versions, so the mean power is worked out.
type codeCarbon struct {
	sink    *format.Sink
	columns []string
}

func (*codeCarbon) Close() {}

func (c *codeCarbon) Header(h format.Header) format.RowReader {
	if !slices.Contains(h.Cells, "energy_consumed") || !slices.Contains(h.Cells, "emissions") {
		return nil
	}
	c.columns = slices.Clone(h.Cells)
	return c
}

func (c *codeCarbon) Row(cells []string, l *text.Line) {
	if l.Unended && len(cells) > 0 {
		cells = cells[:len(cells)-1]
	}
	d := c.sink.Draft(carbonName, record.Summary, l.Number)
	d.SetText(record.Meter, "CodeCarbon")
	for i, cell := range cells[:min(len(cells), len(c.columns))] {
		v, isNumber := scan.Number(cell)
		name := c.columns[i]
		switch {
		case name == "timestamp":
			d.Stamp(dialect.Stamp(cell))
		case name == "project_name":
			d.SetText(record.Section, cell)
		case name == "duration" && isNumber:
			d.Set(record.WindowS, v)
		case name == "energy_consumed" && isNumber:
			d.Set(record.EnergyJ, scan.KilowattHours.Convert(v))
		}
		if isNumber && name != "codecarbon_version" {
			d.Put(name, record.Num(v))
		} else {
			d.Put(name, record.Str(cell))
		}
	}
	if joules, ok := d.Num(record.EnergyJ); ok {
		seconds, _ := d.Num(record.WindowS)
		d.Set(record.PowerW, joules/seconds)
	}
	c.sink.Add(d)
}
