package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/analysis/hardware"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/parse"
)

// options is what the flags say.
type options struct {
	files   []string
	where   []string
	format  doc.Format
	view    view.View
	reading view.Reading
	redact  *bool // nil where the flag is not given
	whole   bool
	hide    []string
}

func parseOptions(cmd command, args []string) (options, error) {
	var o options
	set := o.flags(cmd)
	for len(args) > 0 {
		if err := set.Parse(args); err != nil {
			return o, err
		}
		used := len(args) - set.NArg()
		if used > 0 && args[used-1] == "--" {
			o.files = append(o.files, set.Args()...)
			break
		}
		args = set.Args()
		if len(args) > 0 {
			o.files, args = append(o.files, args[0]), args[1:]
		}
	}
	for _, text := range append([]string{o.view.Warmup, o.view.Discard}, o.where...) {
		if _, err := filter.Parse(text); err != nil {
			return o, err
		}
	}
	for i, text := range o.where {
		if i > 0 {
			text = filter.And(o.view.Filter, text)
		}
		o.view.Filter = strings.TrimSpace(text)
	}
	if err := joinSentences(hardware.Mistakes(o.view)); err != nil {
		return o, err
	}
	return o, parse.Options{Format: o.reading.Format, Meanings: o.reading.Meanings}.Check()
}

func takesValue(arg string) bool {
	name := strings.TrimLeft(arg, "-")
	return !strings.Contains(name, "=") && !slices.Contains([]string{"redact", "whole", "h", "help"}, name)
}

func (o *options) flags(cmd command) *flag.FlagSet {
	set := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	set.SetOutput(io.Discard)
	o.format = doc.Text
	set.Func("format", "the output's `FORM`: "+strings.Join(cmd.formats, ", "), func(s string) error {
		o.format = doc.Format(s)
		return oneOf(s, cmd.formats...)
	})
	set.Func("where", "use only the records that pass this `FILTER`", func(s string) error {
		o.where = append(o.where, s)
		return nil
	})
	set.StringVar(&o.reading.Format, "as", "", "read the files in this `FORMAT`; \"tokscope formats\" lists them")
	set.Func("field", "say what a field means, as `NAME=FIELD`[:UNIT], NAME=:UNIT or NAME=none; may be repeated", o.addMeaning)
	set.StringVar(&o.view.Warmup, "warmup", "", "count the runs that pass this `FILTER` as warm-up")
	set.StringVar(&o.view.Discard, "discard", "", "count the runs that pass this `FILTER` as discarded")
	set.BoolFunc("redact", "hide names, addresses, keys, prompts and replies (the default for html, markdown and chat reports)", func(s string) error {
		on, err := strconv.ParseBool(s)
		o.redact = &on
		return err
	})
	set.Func("hide", "redact, and hide these `WORDS` too, separated by commas", func(s string) error {
		o.hide = append(o.hide, api.SplitList(s)...)
		return nil
	})
	o.relationFlags(set)
	if cmd.flags != nil {
		cmd.flags(o, set)
	}
	return set
}

// relationFlags say how several logs belong together. Every command takes them.
func (o *options) relationFlags(set *flag.FlagSet) {
	set.Func(string(dataset.RelationInput), "read several logs as `parts`, replicas or alternatives (default: told by their clocks, setups and names)", func(s string) error {
		if !slices.Contains(dataset.Relations, dataset.Relation(s)) {
			return fmt.Errorf("use one of %v", dataset.Relations)
		}
		o.view.Set(dataset.RelationInput, s)
		return nil
	})
	set.Func(string(dataset.MeterInput), "the sensors measured the `N`th of the engines' logs, or none (default: told by their clocks)", func(s string) error {
		if n, err := strconv.Atoi(s); s != dataset.NoMeter && (err != nil || n < 1) {
			return fmt.Errorf("use a number from 1, or %s", dataset.NoMeter)
		}
		o.view.Set(dataset.MeterInput, s)
		return nil
	})
	set.Func(string(dataset.PeriodInput), "the `SECONDS` between the samples of a sensor log that has no clock", func(s string) error {
		if dataset.ParsePeriod(s) == 0 {
			return errors.New("use a number of seconds above 0, and at most a day")
		}
		o.view.Set(dataset.PeriodInput, s)
		return nil
	})
}

func (o *options) addMeaning(s string) error {
	i := strings.LastIndexByte(s, '=')
	if i < 1 {
		return errors.New("write it as NAME=FIELD, such as tps=decode_tps or ttft=ttft_s:ms")
	}
	if o.reading.Meanings == nil {
		o.reading.Meanings = map[string]string{}
	}
	o.reading.Meanings[s[:i]] = s[i+1:]
	return nil
}

// inputFlag adds a flag that sets one of the view's inputs.
func (o *options) inputFlag(set *flag.FlagSet, input view.Input, usage string) {
	set.Func(string(input), usage, func(s string) error {
		o.view.Set(input, s)
		return nil
	})
}

func oneOf(s string, allowed ...string) error {
	if !slices.Contains(allowed, s) {
		return fmt.Errorf("it must be one of %s", strings.Join(allowed, ", "))
	}
	return nil
}

func finite(s string) (float64, error) {
	v, err := strconv.ParseFloat(s, 64)
	if err != nil || !record.Num(v).Present() {
		return 0, errors.New("it must be a number")
	}
	return v, nil
}

// positiveFlag adds a flag that takes a number above 0.
func positiveFlag(set *flag.FlagSet, value *float64, name, usage string) {
	set.Func(name, usage, func(s string) (err error) {
		*value, err = finite(s)
		if err == nil && *value <= 0 {
			return errors.New("it must be above 0")
		}
		return err
	})
}

// listFlag adds a flag that takes names with commas between them.
func listFlag(set *flag.FlagSet, value *[]string, name, usage string) {
	set.Func(name, usage, func(s string) error {
		*value = api.SplitList(s)
		return nil
	})
}
