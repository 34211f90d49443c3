package llamacpp

import (
	"slices"
	"strings"

	"tokscope/internal/model/scan"
)

// quantInName finds a type such as Q4_K_M in a model's name.
func quantInName(name string) string {
	words := strings.FieldsFunc(strings.ToUpper(name), func(c rune) bool { return strings.ContainsRune("-. :", c) })
	for _, word := range slices.Backward(words) {
		bits := strings.TrimLeft(word, "IT")
		if len(bits) >= len("Q4_0") && bits[0] == 'Q' && scan.IsDigit(bits[1]) && bits[2] == '_' ||
			slices.Contains([]string{"F16", "BF16", "F32", "MXFP4", "MXFP4_MOE", "NVFP4"}, word) {
			return word
		}
	}
	return ""
}

var quantSizes = strings.NewReplacer(" - Small", "_S", " - Medium", "_M", " - Large", "_L", "mostly ", "", "all ", "", " (guessed)", "")

// quantName turns the loader's "Q4_K - Medium" into the name that files use.
func quantName(printed string) string {
	name, _, _ := strings.Cut(quantSizes.Replace(printed), " - ")
	return name
}
