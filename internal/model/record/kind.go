package record

// A Kind says what a record describes.
type Kind uint8

// The kinds.
const (
	Other    Kind = iota // any other structured row
	Request              // one inference or one benchmark run
	Progress             // a point inside a request
	Summary              // figures that the source aggregated
	Interval             // a window of a whole server
	Sample               // a sensor reading
	Event                // a warning, an error or another notable line
	kinds
)

func (k Kind) String() string {
	return [...]string{"row", "request", "progress", "summary", "interval", "sample", "event"}[k]
}

// A Role says whether a request counts as a measurement. Other kinds are always Measured,
// unless their source says otherwise.
type Role uint8

// The roles.
const (
	Measured Role = iota
	Warmup
	Discarded
)

func (r Role) String() string { return [...]string{"measured", "warmup", "discarded"}[r] }

// A Status is how a request ended.
type Status uint8

// The statuses.
const (
	OK Status = iota
	Cancelled
	Failed
	Unfinished
)

func (s Status) String() string { return [...]string{"ok", "cancelled", "failed", "unfinished"}[s] }

// Values of Phase.
const (
	Prefill = "prefill"
	Decode  = "decode"
)

// Values of Level.
const (
	Info    = "info"
	Warning = "warning"
	Error   = "error"
)

// Values of Topic. Readers translate an engine's wording into these, so that rules know no engine.
// An event that belongs to a request also has its RequestID.
const (
	TopicContextOverflow = "context-overflow"   // a request was refused: Needed and Limit, in tokens
	TopicContextShift    = "context-shift"      // LostTokens were dropped to make room
	TopicTruncated       = "truncated"          // a prompt or a reply was cut: LostTokens, Limit
	TopicContextReduced  = "context-reduced"    // the engine chose Limit tokens in place of Needed
	TopicCancelled       = "cancelled"          // the client left
	TopicMemoryTight     = "memory-tight"       // the model nearly fills the memory, or more: Needed and Limit, in bytes
	TopicKVFull          = "kv-full"            // no room in the KV cache, preemption, retraction
	TopicOverloaded      = "overloaded"         // a request was deferred or turned away
	TopicPartialOffload  = "partial-offload"    // only Limit of a model's Needed bytes are on the GPU; for want of a count of layers
	TopicDoubtful        = "doubtful-benchmark" // a benchmark's figures may not be what they seem; Message says why
	TopicCacheMiss       = "cache-miss"         // the engine says that it reprocesses a prompt
	TopicCacheEvicted    = "cache-evicted"      // a saved prompt or checkpoint was dropped, or not saved, for want of room
	TopicCacheUpdate     = "cache-update"       // saving or restoring a prompt took TotalS
	TopicLoad            = "load"               // a model finished loading, in LoadS; once for each load
	TopicUnload          = "unload"             // a model was evicted or timed out
	TopicSlowPath        = "slow-path"          // decode ran without a graph or a fused kernel
	TopicStatePoolFull   = "state-pool-full"    // a hybrid model's pool of recurrent states is full, whatever room its KV cache has
	TopicStatsOff        = "stats-off"          // the server says that it prints no statistics; Message says why
	TopicWait            = "wait"               // a harness paused between runs
)

// tag packs a record's kind, role and status.
type tag uint8

const kindBits tag = 7

func makeTag(k Kind, r Role, s Status) tag { return tag(k) | tag(r)<<3 | tag(s)<<5 }
func (t tag) kind() Kind                   { return Kind(t & kindBits) }
func (t tag) role() Role                   { return Role(t >> 3 & 3) }
func (t tag) status() Status               { return Status(t >> 5) }
func (t tag) counts() bool                 { return t>>3 == 0 } // Measured and OK
