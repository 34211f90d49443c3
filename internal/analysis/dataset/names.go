package dataset

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"tokscope/internal/model/record"
)

// A hint is what a source's name suggests that its field is. Most names suggest nothing.
type hint uint8

const (
	unknown     hint = iota
	setting          // chosen by whoever ran the benchmark
	label            // names a case, often by joining several settings
	result           // measured
	bookkeeping      // a counter, a clock, a hash, an outcome or the machine's state
)

var (
	engineWords  = wordSet("engine eng backend backends runtime framework impl implementation provider server runner library system")
	versionWords = wordSet("build commit version branch revision rev release")
	// softwareNames are those of fields that hold a version, as in cuda=12.4.
	softwareNames = wordSet("cuda cudnn rocm vulkan metal macos driver python torch pytorch")
	settingWords  = wordSet(`model quant quantization quantisation precision prec dtype bits variant mode method strategy
		threads thread batch ubatch bs ngl layers fa attn attention mmap device devices host machine hardware think thinking
		cap limit tp pipeline parallel workers clients users moe split offload ctk ctv type scheduler optimizer dataset arch`)
	labelWords  = wordSet("test name label case config configuration scenario workload benchmark bench experiment tag preset profile")
	resultWords = wordSet(`ms ns us s sec secs seconds tps rate speed throughput latency duration elapsed ttft tpot itl
		total chars words avg mean median std stddev stdev sd min p50 p90 p95 p99 peak pct percent score accuracy loss ppl perplexity
		used usage util mem memory rss vram mib gib mb gb bytes watts joules mhz completed successful failed errors accepted`)
	counterWords = wordSet("r run round trial rep repeat repetition iter iteration attempt try pass sample i idx index seq no step epoch")
	keepingWords = wordSet(`id uuid pid tid sha sha1 sha256 md5 hash digest checksum fingerprint seed ord order rank slot task port
		ts time timestamp date datetime clock created started finished at uptime loadavg
		status st rc exit ok success reason error done stop finish response reply answer content text message msg`)
	lessWords = wordSet(`ms ns us sec secs seconds time latency duration elapsed wall ttft tpot itl loss ppl perplexity
		error errors failed failures cost mem memory rss vram watts joules energy power temp wait delay`)
	modelWords = wordSet("model size params parameters")
	rateWords  = wordSet("tps throughput speed qps rps fps")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for _, w := range strings.Fields(words) {
		set[w] = true
	}
	return set
}

// wordsOf splits a name at punctuation and at the humps of camelCase, into lower case.
func wordsOf(name string) []string {
	var b strings.Builder
	var last rune
	for _, r := range strings.TrimPrefix(name, record.SourcePrefix) {
		if unicode.IsUpper(r) && r != 'B' && unicode.IsLower(last) { // MiB is one word
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(b.String(), isSeparator)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func hasWord(words []string, set map[string]bool) bool {
	return slices.ContainsFunc(words, func(w string) bool { return set[w] })
}

func hintOf(name string) hint {
	words := wordsOf(name)
	if len(words) == 0 {
		return bookkeeping // "#"
	}
	last := words[len(words)-1]
	switch {
	case hasWord(words, versionWords) && last != "time" && last != "date", words[0] == "model" && last == "id":
		return setting
	case last == "cap" || last == "limit":
		return setting
	case hasWord(words, resultWords):
		return result
	case keepingWords[last], counterWords[last] && !hasWord(words, settingWords):
		return bookkeeping
	case hasWord(words, settingWords), hasWord(words, engineWords):
		return setting
	case labelWords[last]:
		return label
	}
	return unknown
}

// Better says whether more or less of a field is better, and whether that is known or only a guess from its name.
func Better(name string) (direction record.Direction, known bool) {
	if f, own := record.FieldNamed(name); own && f.Better() != record.Neutral {
		return f.Better(), true
	}
	words := wordsOf(name)
	perTime := strings.Contains(name, "/s") || strings.Contains(strings.Join(words, " "), "per s")
	if !perTime && !hasWord(words, rateWords) && hasWord(words, lessWords) {
		return record.LessIsBetter, false
	}
	return record.MoreIsBetter, false
}

// IsContainer reports whether a field only says where a record stands: in which file, block, format or line.
func IsContainer(name string) bool {
	f, own := record.FieldNamed(name)
	return own && (f == record.LineField || slices.Contains(containers, f))
}

// IsVersion reports whether a field names a build of the software.
func IsVersion(name string) bool { return hasWord(wordsOf(name), versionWords) }

// IsCounter reports whether a field's name says that it counts rounds or steps.
func IsCounter(name string) bool { return hasWord(wordsOf(name), counterWords) }

// DescribesModel reports whether a field is the model's file or size, which change with the model.
func DescribesModel(name string) bool { return hasWord(wordsOf(name), modelWords) }

// maxUnmapped bounds the work on a log with a new key on every line.
const maxUnmapped = 300

// unmapped returns the sources' names, less those that a reader took for one of our results.
func unmapped(rows record.Rows) []string {
	mapped := map[string]bool{}
	for _, t := range rows.Tables() {
		for _, m := range t.Meanings {
			if f, ok := record.FieldNamed(m.Field); ok && f.Unit() != record.Words && !slices.Contains(sizes, f) {
				mapped[record.NameOf(m.Name)] = true
			}
		}
	}
	names := slices.DeleteFunc(rows.Names(), func(name string) bool {
		_, own := record.FieldNamed(name)
		return own || mapped[name]
	})
	return names[:min(len(names), maxUnmapped)]
}

// CheckNames returns an error that lists the fields there are, unless the tables know every name.
func CheckNames(rows record.Rows, names ...string) error {
	for _, name := range names {
		if !slices.ContainsFunc(rows.Tables(), record.Col(name).In) {
			return fmt.Errorf("there is no field %q; the fields are %s", name, Some(rows.Names(), 80))
		}
	}
	return nil
}
