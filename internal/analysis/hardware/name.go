package hardware

import (
	"cmp"
	"strings"
)

// nameParts are what a model's name says, such as Qwen3-30B-A3B-Q4_K_M or llama3.1:8b.
type nameParts struct {
	joined        string  // in lower case, without separators
	size          string  // "30b", "8x7b" or "e4b"
	total, active float64 // parameters, or 0
	mixture       bool    // of experts
}

func parseName(name string) nameParts {
	name = strings.ReplaceAll(strings.ToLower(name), "b.", "b-")
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" -_:/\\()", r) })
	p := nameParts{joined: strings.Join(words, ""), mixture: strings.Contains(name, "moe")}
	for _, word := range words {
		number, isSize := strings.CutSuffix(word, "b")
		if !isSize || strings.Trim(number, "0123456789.aex") != "" || !strings.ContainsAny(number, "0123456789") {
			continue
		}
		p.size = cmp.Or(p.size, word)
		switch {
		case number[0] == 'a':
			p.active = numberIn(number[1:]) * billion
		case strings.ContainsAny(number, "xe"):
			p.mixture = true
		default:
			p.total = cmp.Or(p.total, min(numberIn(number), mostBillions)*billion)
		}
	}
	return p
}

const mostBillions = 1e5

// weightBits gives the mean bits of a weight in a file of each type, scales and embeddings included. The first that fits is taken.
var weightBits = []struct {
	name string
	bits float64
}{
	{"iq1", 1.9}, {"iq2", 2.5}, {"iq3", 3.5}, {"iq4", 4.4}, {"q2_", 3.1}, {"q3_k_s", 3.6}, {"q3_", 4}, {"q4_0", 4.6}, {"q4_k_s", 4.65},
	{"q4", 4.9}, {"q5_k_s", 5.55}, {"q5", 5.7}, {"q6", 6.6}, {"q8", 8.5}, {"mxfp4", 4.5}, {"fp4", 5.2},
	{"2bit", 2.5}, {"3bit", 3.5}, {"4bit", 4.5}, {"5bit", 5.5}, {"6bit", 6.5}, {"8bit", 8.5},
	{"awq", 5}, {"int8", 8.7}, {"w8a", 8.7}, {"gptq", 5}, {"int4", 5}, {"w4a", 5}, {"fp8", 8.7},
	{"f16", 16}, {"fp16", 16}, {"float16", 16}, {"f32", 32},
}

// ollamaDefault is the type of a model that is named by an Ollama tag alone.
const ollamaDefault = "q4_k_m"

// bitsOf reads the type of the weights from a text in lower case. It returns 0 if there is none.
func bitsOf(text, name string) float64 {
	if strings.Contains(name, ":") {
		text += " " + ollamaDefault
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, "-bit", "bit")) {
		for _, w := range weightBits {
			if strings.Contains(word, w.name) {
				return w.bits
			}
		}
	}
	return 0
}

// cacheTypes are the types of a KV cache that can be tried, the default first.
var cacheTypes = []string{"f16", "q8_0", "q4_0"}

var cacheBits = map[string]float64{
	"f32": 32, "q8_0": 8.5, "q5_1": 6, "q5_0": 5.5, "q4_1": 5, "q4_0": 4.5, "iq4_nl": 4.5, "fp8": 8, "fp8_e4m3": 8, "fp8_e5m2": 8,
}

// elementBytes returns the mean size of a key's and a value's element.
func elementBytes(keyType, valueType string) float64 {
	const usualBits = 16
	return (cmp.Or(cacheBits[keyType], usualBits) + cmp.Or(cacheBits[valueType], usualBits)) / 2 / 8
}
