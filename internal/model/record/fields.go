package record

// Where a record comes from, and what it is. A Draft has struct members for these.
var (
	SourceField = define("source", "Source", Words, Neutral)
	FormatField = define("format", "Format", Words, Neutral)
	KindField   = define("kind", "Kind", Words, Neutral)
	LineField   = define("line", "Line", Count, Neutral)
	RoleField   = define("role", "Role", Words, Neutral)
	StatusField = define("status", "Status", Words, Neutral)
)

// Identity and time.
var (
	Phase = define("phase", "Phase", Words, Neutral) // Prefill or Decode
	Level = define("level", "Level", Words, Neutral) // Info, Warning or Error
	// TimeS is the log's elapsed clock at the record's line, else seconds since its first timestamp.
	TimeS = define("time_s", "Time", Seconds, Neutral)
	// Time is the wall clock, where the log has a date. A clock with no zone is taken as UTC,
	// and one with no year lies in a stand-in year. Row.Clock tells these apart.
	Time  = define("time", "Clock", Instant, Neutral)
	Model = define("model", "Model", Words, Neutral)
	// Instance is the pod, container or host that printed the record, with the data-parallel rank if there is one.
	Instance = define("instance", "Instance", Words, Neutral)
	// RequestID is shared by a request, its progress points and its events. It is text, and is
	// unique only within one Setup: ids start again when a server does.
	RequestID = define("request", "Request", Words, Neutral)
)

// Sizes.
var (
	PromptTokens = define("prompt_tokens", "Prompt tokens", Tokens, Neutral) // computed; so far, on a progress point
	CachedTokens = define("cached_tokens", "Cached tokens", Tokens, Neutral)
	OutputTokens = define("output_tokens", "Output tokens", Tokens, Neutral) // so far, on a progress point
	// ContextTokens is a request's whole prompt, the depth at a progress point, or a benchmark's depth.
	ContextTokens = define("context_tokens", "Context depth", Tokens, Neutral)
)

// Durations. On a progress point, PrefillS and DecodeS are the time spent in that phase so far.
var (
	PrefillS = define("prefill_s", "Prefill time", Seconds, LessIsBetter)
	DecodeS  = define("decode_s", "Decode time", Seconds, LessIsBetter)
	LoadS    = define("load_s", "Load time", Seconds, LessIsBetter)
	TotalS   = define("total_s", "Total time", Seconds, LessIsBetter)
	TTFTS    = define("ttft_s", "Time to first token", Seconds, LessIsBetter)
	TPOTS    = define("tpot_s", "Time per output token", Seconds, LessIsBetter)
	OtherS   = define("other_s", "Other time", Seconds, LessIsBetter) // total less load, prefill and decode
)

// Speeds. The first two are one stream's, and on a progress point the speed since the last point.
// The throughputs are over all streams.
var (
	PrefillTPS       = define("prefill_tps", "Prefill speed", TokensPerSecond, MoreIsBetter)
	DecodeTPS        = define("decode_tps", "Decode speed", TokensPerSecond, MoreIsBetter)
	InputThroughput  = define("input_throughput", "Input throughput", TokensPerSecond, MoreIsBetter)
	OutputThroughput = define("output_throughput", "Output throughput", TokensPerSecond, MoreIsBetter)
)

// Speculative decoding. On an interval the counts are those of that window alone.
var (
	DraftTokens   = define("draft_tokens", "Drafted tokens", Tokens, Neutral)
	DraftAccepted = define("draft_accepted", "Accepted draft tokens", Tokens, Neutral)
	DraftRate     = define("draft_rate", "Draft acceptance", Fraction, MoreIsBetter)
)

// Load. On a server's request or progress point, Concurrency counts the streams that were
// busy at the same time, itself included.
var (
	Concurrency = define("concurrency", "Concurrency", Count, Neutral)
	Running     = define("running", "Running requests", Count, Neutral)
	Waiting     = define("waiting", "Waiting requests", Count, LessIsBetter)
	KVUsage     = define("kv_usage", "KV cache usage", Fraction, Neutral)
)

// Hardware.
var (
	MemoryBytes = define("memory_bytes", "Memory", Bytes, LessIsBetter)
	PowerW      = define("power_w", "Power", Watts, LessIsBetter)
	EnergyJ     = define("energy_j", "Energy", Joules, LessIsBetter)
	TempC       = define("temp_c", "Temperature", Celsius, LessIsBetter)
	ClockMHz    = define("clock_mhz", "Clock speed", Megahertz, Neutral)
	GPUUtil     = define("gpu_util", "GPU utilisation", Fraction, Neutral)
)

// Runs is how many runs a summary covers.
var Runs = define("runs", "Runs", Count, Neutral)

// Evidence that findings and charts need from any engine. Where a record lacks one of these,
// the bare name in a filter or grouping means the source's field of that name.
var (
	// Heading is the heading above the record's block.
	Heading = define("heading", "Heading", Words, Neutral)
	// Section is the dotted path of the part of a structured document that holds the record.
	// Runs, and the summaries and meters that cover them, share it.
	Section = define("section", "Section", Words, Neutral)
	// Series tells apart the GPUs, ranks or engines that one log reports in turn.
	Series = define("series", "Series", Words, Neutral)
	// Meter names the instrument behind a summary's power and energy. A part of another meter's
	// total also has PartOf, the name of that meter.
	Meter  = define("meter", "Meter", Words, Neutral)
	PartOf = define("part_of", "Part of", Words, Neutral)
	// MeterSamples counts the readings behind a meter's summary, and MeterChanges how often they moved.
	MeterSamples = define("meter_samples", "Meter samples", Count, Neutral)
	MeterChanges = define("meter_changes", "Meter changes", Count, Neutral)
	// WindowS is the time that an interval, a sample, a meter or a load test covers.
	WindowS = define("window_s", "Window", Seconds, Neutral)
	// StartS is when a request began, on the clock of TimeS.
	StartS = define("start_s", "Start", Seconds, Neutral)
	QueueS = define("queue_s", "Time queued", Seconds, LessIsBetter)
	ITLS   = define("itl_s", "Inter-token latency", Seconds, LessIsBetter)
	// AverageTPS is the running average that a progress point prints.
	AverageTPS = define("average_tps", "Running average", TokensPerSecond, MoreIsBetter)
	// OverallTPS is one stream's speed with prefill included, so neither PrefillTPS nor DecodeTPS.
	OverallTPS = define("overall_tps", "Overall speed", TokensPerSecond, MoreIsBetter)
	// RequestRate is the requests a second that a load test achieved, and OfferedRate what it sent.
	RequestRate = define("request_throughput", "Request throughput", PerSecond, MoreIsBetter)
	OfferedRate = define("offered_rate", "Offered rate", PerSecond, Neutral)
	FailedRuns  = define("failed_runs", "Failed runs", Count, LessIsBetter)
	// PlannedRuns is how many runs of each setting a header announces.
	PlannedRuns = define("planned_runs", "Planned runs", Count, Neutral)
	// MatchedTokens is how much of a request's prompt matched what the server held, reused or not.
	MatchedTokens = define("matched_tokens", "Matched tokens", Tokens, Neutral)
	// ReusedTokens is what an unfinished request took from the cache, and ReachedTokens the depth that its prefill has come to.
	ReusedTokens  = define("reused_tokens", "Reused so far", Tokens, Neutral)
	ReachedTokens = define("reached_tokens", "Prefilled so far", Tokens, Neutral)
	// DraftLength is the mean tokens gained in a step that had a draft.
	DraftLength  = define("draft_length", "Tokens per draft step", Plain, MoreIsBetter)
	CacheHitRate = define("cache_hit_rate", "Prefix cache hit rate", Fraction, MoreIsBetter)
	// SetAside counts the rates printed for this record that mean nothing, and were left out.
	SetAside = define("set_aside", "Rates set aside", Count, Neutral)
	// Throttle is the reason that a sensor gives for a lowered clock: "power", "thermal" or "hardware".
	Throttle = define("throttle", "Throttle reason", Words, Neutral)
	// Topic says what an event is about; see the Topic constants. LostTokens, Limit and
	// Needed are its figures.
	Topic      = define("topic", "Topic", Words, Neutral)
	LostTokens = define("lost_tokens", "Tokens lost", Tokens, LessIsBetter)
	Limit      = define("limit", "Limit", Plain, Neutral)
	Needed     = define("needed", "Needed", Plain, Neutral)
	// Message is an event's or a plain line's text.
	Message = define("message", "Message", Words, Neutral)
)
