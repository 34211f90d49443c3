package rank

import (
	"slices"
	"strings"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/record"
)

// A flag is a column of llama-bench that is an option of the server too.
type flag struct {
	columns []string
	setting advice.Setting
	usual   string            // the server's default, which need not be typed
	spelled map[string]string // values that the server spells differently
}

var flags = []flag{
	{columns: []string{"ngl", "n_gpu_layers"}, setting: advice.GPULayers, usual: "-1"},
	{columns: []string{"n_cpu_moe", "ncmoe"}, setting: advice.ExpertsOnCPU, usual: "0"},
	{columns: []string{"threads", "n_threads"}, setting: advice.Threads},
	{columns: []string{"n_batch"}, setting: advice.Batch, usual: "2048"},
	{columns: []string{"n_ubatch"}, setting: advice.MicroBatch, usual: "512"},
	{columns: []string{"fa", "flash_attn"}, setting: advice.FlashAttention, usual: "auto", spelled: map[string]string{"1": "on", "true": "on", "0": "off", "false": "off", "-1": "auto"}},
	{columns: []string{"type_k"}, setting: advice.KVCacheType, usual: "f16"},
	{columns: []string{"type_v"}, setting: advice.ValueCacheType, usual: "f16"},
	{columns: []string{"sm", "split_mode"}, setting: advice.SplitMode, usual: "layer"},
	{columns: []string{"ts", "tensor_split"}, setting: advice.TensorSplit, usual: "0.00"},
}

func flagOf(column string) *flag {
	if i := slices.IndexFunc(flags, func(f flag) bool { return slices.Contains(f.columns, column) }); i >= 0 {
		return &flags[i]
	}
	return nil
}

// commandLine spells a setting for llama.cpp's server: the options that were varied, and the others that are not the default.
// It is "" for another engine. Left are the options that it cannot spell.
func (r Ranking) commandLine(s setting) (line string, left []string) {
	if s.row.Traits().Engine != record.EngineLlamaCpp {
		return "", r.options
	}
	left = slices.Clone(r.options)
	var words []string
	for _, f := range flags {
		i := slices.IndexFunc(f.columns, func(column string) bool { return s.row.Get(column).Present() })
		if i < 0 {
			continue
		}
		value := strings.ReplaceAll(s.row.Get(f.columns[i]).String(), "/", ",")
		if spelled, ok := f.spelled[value]; ok {
			value = spelled
		}
		// The value comes from the log, and goes to a shell.
		isPlain := strings.Trim(value, "abcdefghijklmnopqrstuvwxyz0123456789_.,") == "" && value != ""
		if !isPlain || value == f.usual && !slices.Contains(r.options, f.columns[i]) {
			continue
		}
		if _, options := (advice.Target{Engine: record.EngineLlamaCpp}).Write(advice.Say("{}", advice.Set(f.setting).To(value))); len(options) > 0 {
			words = append(words, options[0].Copy)
			left = slices.DeleteFunc(left, func(name string) bool { return name == f.columns[i] })
		}
	}
	return strings.Join(words, " "), left
}
