package llamacpp

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

const maxAllocations = 256

func onHost(device string) bool {
	return strings.HasPrefix(device, "CPU") || strings.HasSuffix(device, "Host") || device == "AMX" || device == "BLAS"
}

// bufferUses names the buffers by the word before "buffer size". Older builds give weights no word.
var bufferUses = map[string]string{
	"": record.UseWeights, "model": record.UseWeights, "KV": record.UseKVCache, "RS": record.UseRecurrent, "compute": record.UseCompute, "output": record.UseOutput,
}

// readBuffer reads "DEVICE [KIND] buffer size = N MiB", and reports whether the line was one.
func (r *run) readBuffer(m *message) bool {
	head, rest, found := bytes.Cut(m.body, []byte(" buffer size"))
	rest, ok := scan.Cut(rest, "=")
	size, n := scan.Measure(rest)
	if !found || !ok || n == 0 || !dialect.Has(rest[n:], "M") {
		return false
	}
	device, kind, _ := strings.Cut(string(head), " ")
	use, ok := bufferUses[strings.TrimSpace(kind)]
	if !ok {
		return false
	}
	// A compute buffer is printed again when it is resized. The others come in parts.
	parts := use != record.UseCompute && use != record.UseOutput
	switch {
	case string(m.function) == "alloc_compute_meta" || scan.HasPrefix(m.function, "clip_"):
		use = "vision " + use
	case r.secondary && use == record.UseWeights:
		use = record.UseDraftModel
	case r.secondary:
		use, parts = "draft "+use, false
	}
	r.allocate(&r.setup.Memory, device, use, size, parts)
	switch use {
	case record.UseWeights:
		r.reach(record.LoadingWeights)
	case record.UseKVCache, record.UseCompute:
		r.reach(record.AllocatingCache)
	}
	return true
}

func readVisionSize(r *run, _ *message, rest []byte) {
	if size, n := scan.Measure(rest); n > 0 && dialect.Has(rest[n:], "M") && r.visionDevice != "" {
		r.allocate(&r.setup.Memory, r.visionDevice, record.UseVisionModel, size, false)
	}
}

// readBreakdown reads "| - CUDA0 (NAME) | total = free + (self = model + context + compute) + rest |".
func readBreakdown(r *run, _ *message, rest []byte) {
	_, sums, _ := bytes.Cut(rest, []byte("|"))
	if !bytes.HasSuffix(sums, []byte("|")) {
		return
	}
	sums = sums[bytes.LastIndexByte(sums, '=')+1:]
	for _, use := range []string{record.UseWeights, record.UseKVCache, record.UseCompute} {
		size, _ := scan.Int(scan.SkipSpace(sums))
		r.allocate(&r.breakdown, string(firstWord(rest)), use, float64(size), false)
		_, sums, _ = bytes.Cut(sums, []byte("+"))
	}
}

// allocate notes a buffer. One that comes in parts adds to what its device has for that use.
func (r *run) allocate(list *[]record.Allocation, device, use string, mebibytes float64, isPart bool) {
	const largest = 1e18
	if !onHost(device) {
		device = strings.TrimSuffix(device, "_Mapped") // a GPU that shares the file's pages
	}
	size := math.Round(mebibytes * scan.MiB)
	if size <= 0 || size > largest {
		return
	}
	switch i := slices.IndexFunc(*list, func(a record.Allocation) bool { return a.Device == device && a.Use == use }); {
	case i >= 0 && isPart:
		(*list)[i].Bytes += size
	case i >= 0:
		(*list)[i].Bytes = size
	case len(*list) < maxAllocations:
		*list = append(*list, record.Allocation{Device: device, OnHost: onHost(device), Use: use, Bytes: size, Line: r.now.line})
	}
}

// readKVCache reads "size = 130.16 MiB (12544 cells, 10 layers, 4/1 seqs), K (q8_0): ..." and the older
// "KV self size = 256.00 MiB, K (f16): ...". The cells are those of each stream, which the last count counts.
func readKVCache(r *run, m *message, rest []byte) {
	typeOf := func(phrase string) string {
		from, found := scan.After(rest, phrase)
		name, _, closed := bytes.Cut(from, []byte(")"))
		if !found || !closed {
			return ""
		}
		return string(name)
	}
	key := cmp.Or(typeOf(", K ("), typeOf("c^KV ("))
	size, sized := scan.Size(rest)
	switch {
	case !r.describesMain():
		return
	case key != "":
		r.setup.KeyType, r.setup.ValueType = key, typeOf(", V (")
		r.note("type_k", record.Str(key))
		r.note("type_v", record.Str(r.setup.ValueType))
	case !m.starts("KV self size"):
		r.setup.Shape.Recurrent = r.setup.Shape.Recurrent || dialect.Has(rest, ", R (")
		return
	}
	cache := record.KVCache{Bytes: size, Tokens: r.setup.KVTokens, Sliding: r.slidingNext, Line: r.now.line}
	if counts, _, ok := bytes.Cut(rest, []byte("seqs)")); ok {
		cells, _ := scan.IntAfter(counts, "(")
		streams, _ := scan.IntAfter(counts, "/")
		cache.Tokens = cells * max(streams, 1)
		cache.Layers, _ = scan.IntAfter(counts, "cells,")
	}
	r.slidingNext = false
	r.reach(record.AllocatingCache)
	if sized && size > 0 && !r.hasContext && len(r.setup.KVCaches) < maxAllocations {
		r.setup.KVCaches = append(r.setup.KVCaches, cache)
	}
}
