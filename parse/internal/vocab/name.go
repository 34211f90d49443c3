package vocab

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"tokscope/internal/input/preamble"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

const longestName = 120

// A name is what the words of a field's name say.
type name struct {
	ideas     idea
	unit      *scan.Unit
	stat      record.Stat
	hasStat   bool
	otherStat bool // a percentile that no field holds
	unknown   int  // words that the vocabulary lacks
	shorthand bool // pp or tg alone, as benchmarks head their speeds
	numbered  bool // it gives the size of the test, as pp512 does
	inTokens  bool // it spells out tokens, which "tps" does not
	role      role

	gpu        int // 1 + the number in "gpu0", or 0
	estimated  bool
	bracketed  bool // its unit stands in brackets, as in a table's heading
	isFreeText bool // it holds prompts or the like
}

// parsed holds the names met lately. Each is asked about several times, and again in each of a user's logs.
var parsed = struct {
	sync.Mutex
	names map[string]name
}{names: map[string]name{}}

func parseName(text string) name {
	const mostKept = 2000
	if len(text) > longestName {
		return name{unknown: 1}
	}
	parsed.Lock()
	defer parsed.Unlock()
	n, known := parsed.names[text]
	if !known {
		if len(parsed.names) == mostKept {
			clear(parsed.names)
		}
		n = readName(text)
		parsed.names[strings.Clone(text)] = n
	}
	return n
}

func readName(text string) name {
	var n name
	words := split(text)
	for i, w := range words {
		n.add(w, len(strings.TrimSpace(text)) == 1)
		if number, digits := scan.Int(w); digits == len(w) && digits <= 2 && i > 0 && (words[i-1] == "gpu" || words[i-1] == "card") {
			n.gpu = number + 1
		}
		n.estimated = n.estimated || w == "est" || w == "estimated" || w == "approx"
		n.isFreeText = n.isFreeText || freeTextWords[w]
	}
	n.bracketed = strings.ContainsAny(text, "([（")
	n.ideas &^= filler
	n.shorthand = (slices.Contains(words, "pp") && n.ideas == prefill || slices.Contains(words, "tg") && n.ideas == decode) && n.unknown == 0
	n.role = roleNamed(words)
	if preamble.IsLevelKey(text) {
		n.role = levelRole
	}
	lower := strings.ToLower(text)
	n.inTokens = n.ideas&tokens != 0 || strings.Contains(lower, "tok") || strings.Contains(lower, "t/s") || strings.Contains(lower, "tk/s")
	return n
}

func (n *name) add(word string, oneLetter bool) {
	stat, isStat := statWords[word]
	switch u := scan.UnitSpelled(word); {
	case isStat:
		if !n.hasStat || n.stat == record.Mean {
			n.stat, n.hasStat = stat, true
		}
	case isPercentile(word):
		n.otherStat = true
	case ideas[word] != 0:
		n.ideas |= ideas[word]
	case word == "c" && oneLetter:
		n.ideas |= concurrency | abbreviated
	case u != nil && !u.Vague && !oneLetter:
		n.unit = u
	case strings.Trim(word, "0123456789") != "" && word != "k":
		n.unknown++
	default:
		n.numbered = true
	}
}

// A role is what a name that is no quantity does for its record.
type role uint8

const (
	noRole role = iota
	modelRole
	levelRole
	messageRole
	statusRole
	tagRole  // may say that the row is a warm-up or a mean
	noteRole // may say that the row is a warm-up or discarded
	runRole  // numbers the runs, or is a tag
	warmupRole
	discardRole
	keepRole
	successRole
	errorRole
	exitRole
	stampRole
	startRole // when a run began
	endRole   // when it ended
	seriesRole
	requestRole
	batchRole
	foreignRole  // shows that the row is not about inference
	verbatimRole // text, though it may look like a number
)

func (p role) isTime() bool { return p == stampRole || p == startRole || p == endRole }

var roles = byPhrase(map[role]string{
	modelRole:   "model,model name,model id,model path,model file,model tag,llm,modell,modelo,modèle,modello,модель,模型,modelname,model tested,model used",
	levelRole:   "level,severity,log level,level name",
	messageRole: "msg,message,log message",
	statusRole:  "status,st,resp status code,response status,response code,state,outcome,status code,http status,finish reason,done reason,stop reason",
	tagRole:     "test,kind,type,tag,phase,stage,role,event,label,stat,statistic,record,row,run type,row type,record type,result",
	noteRole:    "note,notes",
	runRole: `run,r,trial,rep,repeat,repetition,iter,iteration,round,attempt,lauf,run id,run idx,run index,run number,run num,run no,` +
		`trial id,trial idx,trial index,num`,
	warmupRole:   "warmup,is warmup,warmup run",
	discardRole:  "discard,discarded,is discarded,excluded,exclude,outlier,is outlier,skipped,rejected,invalid",
	keepRole:     "valid,is valid,kept,included,counted",
	successRole:  "ok,success,succeeded,successful,is success",
	errorRole:    "error,err,exception,error message,error msg,err msg,error type,error text,error reason,failure reason,failed,failure,oom,timed out",
	exitRole:     "rc,exit,exit code,exitcode,returncode,return code,exit status,error code,err code,errno",
	stampRole:    "time,t,ts,timestamp,time stamp,date,datetime,date time,created,created at,real time timestamp,when,asctime,utc,time utc,timestamp utc,ts utc,unix time,unixtime,epoch s,epoch ms,ts ms,timestamp ms,timestamp s,time unix,iso time,measured at,recorded at",
	startRole:    "start,started,started at,start time,start ts,start timestamp,t start,ts start,time start,timestamp start,start unix,start utc,begin",
	endRole:      "end,ended,ended at,end time,end ts,end timestamp,t end,ts end,time end,timestamp end,end unix,end utc,finished,finished at,finish time,completed at,stop time",
	seriesRole:   "gpu,gpu id,gpu index,gpu idx,index,device id,card",
	requestRole:  "request id,req id,rid",
	batchRole:    "batch,batch size,bs,bsz,batchsize",
	foreignRole:  "epoch,learning rate,top 1,read tps,write tps",
	verbatimRole: "version,ver,sha,hash,commit,build,digest,uuid,driver,checksum",
})

// byPhrase turns lists of phrases, with commas between them, into a map from each phrase.
func byPhrase[T comparable](lists map[T]string) map[string]T {
	values := map[string]T{}
	for v, list := range lists {
		for phrase := range strings.SplitSeq(list, ",") {
			values[phrase] = v
		}
	}
	return values
}

func joinWords(words []string) string { return strings.Join(words, " ") }

var freeTextWords = invert(map[bool]string{true: "prompt question query text input instruction task title topic description content response answer reply"})

// roleNamed looks a name up whole, passing over leading words such as "config" that say nothing.
func roleNamed(words []string) role {
	for i, w := range words {
		if p := roles[joinWords(words[i:])]; p != noRole {
			return p
		}
		if ideas[w] != filler {
			break
		}
	}
	if len(words) > 0 && roles[words[len(words)-1]] == verbatimRole {
		return verbatimRole
	}
	if slices.ContainsFunc(words, func(w string) bool { return foreignWords[w] }) {
		return foreignRole
	}
	return noRole
}

var foreignWords = invert(map[bool]string{true: "loss lr nll grad train training reward transactions fps"})

// IsPhase reports whether a label names a part of a run, as "prefill" and "load" do.
func IsPhase(label string) bool {
	n := parseName(label)
	return n.unknown == 0 && n.ideas != 0 && n.ideas&^(reading|writing|firstToken|load|queue|total|endToEnd) == 0
}

// IsSubject reports whether a name speaks of reading the prompt or of generating, and of nothing else.
func IsSubject(text string) bool {
	n := parseName(text)
	return n.unknown == 0 && n.unit == nil && n.ideas != 0 && n.ideas&^(reading|writing) == 0
}

// IsQuantity reports whether every word of a phrase is ours, and together they speak of a quantity.
func IsQuantity(phrase string) bool {
	n := parseName(phrase)
	return n.unknown == 0 && (n.ideas != 0 || n.unit != nil)
}

// IsGeneric reports whether a name, such as "time" or "tok/s", does not say what it is of.
func IsGeneric(text string) bool {
	return IsQuantity(text) && parseName(text).ideas&^(anySpeed|anyTime|anyCount|memory) == 0
}

// Knows reports whether the vocabulary makes anything of a name, which suggests a table's header.
func Knows(text string) bool {
	n := parseName(text)
	return n.role != noRole && n.role != foreignRole && (n.role != startRole && n.role != endRole || len(split(text)) > 1) || n.unknown == 0 && (n.ideas != 0 || n.unit != nil || n.hasStat) || n.sense(nil).use != ordinary
}

// IsTokenRate reports whether word spells tokens a second, as "tps" does not.
func IsTokenRate(word []byte) bool {
	return scan.UnitSpelled(word) == scan.TokensPerSecond && !bytes.EqualFold(word, []byte("tps"))
}
