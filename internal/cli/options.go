package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/filter"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/parse"
)

// options is what the flags say.
type options struct {
	files   []string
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
	for _, text := range []string{o.view.Filter, o.view.Warmup, o.view.Discard} {
		if _, err := filter.Parse(text); err != nil {
			return o, err
		}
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
		o.view.Filter = filter.And(o.view.Filter, s)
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
		o.hide = append(o.hide, list(s)...)
		return nil
	})
	o.relationFlags(set)
	if cmd.flags != nil {
		cmd.flags(o, set)
	}
	return set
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

// list splits at commas. It is never nil, since an empty list is not the same as none given.
func list(s string) []string {
	items := []string{}
	for item := range strings.SplitSeq(s, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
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
