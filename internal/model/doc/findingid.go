package doc

// A FindingID names a kind of finding. Scripts rely on these names; docs/findings.md explains each.
type FindingID string

// Failures.
const (
	IDOutOfMemory      FindingID = "out-of-memory"
	IDKVTooSmall       FindingID = "kv-too-small"
	IDUnsupportedModel FindingID = "unsupported-model"
	IDBadModelFile     FindingID = "bad-model-file"
	IDGPUUnusable      FindingID = "gpu-unusable"
	IDBadOption        FindingID = "bad-option"
	IDEnvironment      FindingID = "environment"
	IDDistributed      FindingID = "distributed"
	IDCrash            FindingID = "crash"
	IDUnfinishedStart  FindingID = "unfinished-start"
	IDStall            FindingID = "stall"
	IDFailed           FindingID = "failed"
	IDTimeout          FindingID = "timeout"
	IDCancelled        FindingID = "cancelled"
	IDUnfinished       FindingID = "unfinished"
	IDErrors           FindingID = "errors"
)

// Limits and setup.
const (
	IDContextOverflow FindingID = "context-overflow"
	IDContextShift    FindingID = "context-shift"
	IDContextReduced  FindingID = "context-reduced"
	IDTruncated       FindingID = "truncated"
	IDKVFull          FindingID = "kv-full"
	IDQueueing        FindingID = "queueing"
	IDPartialOffload  FindingID = "partial-offload"
	IDWeightsOnHost   FindingID = "weights-on-host"
	IDTooManyThreads  FindingID = "too-many-threads"
	IDCPUAttention    FindingID = "cpu-attention"
	IDSlowPath        FindingID = "slow-path"
	IDMemoryTight     FindingID = "memory-tight"
	IDRemoteLayers    FindingID = "remote-layers"
	IDSlowForHardware FindingID = "slow-for-hardware"
	IDThrottling      FindingID = "throttling"
)

// Speed.
const (
	IDDecodeDrop         FindingID = "decode-drop"
	IDMoreDrops          FindingID = "more-drops"
	IDPrefillDrop        FindingID = "prefill-drop"
	IDDrift              FindingID = "drift"
	IDPeriodic           FindingID = "periodic"
	IDThroughputCollapse FindingID = "throughput-collapse"
	IDIncident           FindingID = "incident"
	IDOddInstance        FindingID = "odd-instance"
	IDPrefillDepth       FindingID = "prefill-depth"
	IDDecodeDepth        FindingID = "decode-depth"
	IDConcurrency        FindingID = "concurrency"
	IDDraft              FindingID = "draft"
	IDDraftUseless       FindingID = "draft-useless"
	IDLongReply          FindingID = "long-reply"
	IDRegression         FindingID = "regression"
	IDImprovement        FindingID = "improvement"
	IDCliff              FindingID = "cliff"
)

// Wasted work.
const (
	IDCacheMiss     FindingID = "cache-miss"
	IDCacheSwap     FindingID = "cache-swap"
	IDLoadDominates FindingID = "load-dominates"
	IDReloads       FindingID = "reloads"
)

// The measurement.
const (
	IDNoMeasurements  FindingID = "no-measurements"
	IDNoSpeeds        FindingID = "no-speeds"
	IDNotMeasured     FindingID = "not-measured"
	IDNotStreamed     FindingID = "not-streamed"
	IDCachedPrefill   FindingID = "cached-prefill"
	IDEnergy          FindingID = "energy"
	IDCoarseMeter     FindingID = "coarse-meter"
	IDReportedDiffers FindingID = "reported-differs"
	IDChunkedTokens   FindingID = "chunked-tokens"
	IDExcluded        FindingID = "excluded"
	IDIncomplete      FindingID = "incomplete"
	IDFewRuns         FindingID = "few-runs"
	IDOutlier         FindingID = "outlier"
	IDNoisy           FindingID = "noisy"
	IDMixedSettings   FindingID = "mixed-settings"
)

// A ValueName names one of a finding's figures. Scripts rely on these names too.
type ValueName string

// The names of values.
const (
	ValueCount          ValueName = "count"
	ValueTokens         ValueName = "tokens"
	ValueLostS          ValueName = "lost_s"
	ValueBeforeTPS      ValueName = "before_tps"
	ValueAfterTPS       ValueName = "after_tps"
	ValueFirstTPS       ValueName = "first_tps"
	ValueLastTPS        ValueName = "last_tps"
	ValueQuietTPS       ValueName = "quiet_tps"
	ValueSharedTPS      ValueName = "shared_tps"
	ValueStreams        ValueName = "streams"
	ValuePeriodS        ValueName = "period_s"
	ValueFromS          ValueName = "from_s"
	ValueToS            ValueName = "to_s"
	ValueRatio          ValueName = "ratio"
	ValueRate           ValueName = "rate"
	ValueShare          ValueName = "share"
	ValueTokensPerStep  ValueName = "tokens_per_step"
	ValueStepS          ValueName = "step_s"
	ValueJoulesPerToken ValueName = "joules_per_token"
	ValuePhaseShare     ValueName = "phase_share"
	ValueDecodeCount    ValueName = "decode_count"
	ValueReported       ValueName = "reported"
	ValueRecomputed     ValueName = "recomputed"
	ValueWarmup         ValueName = "warmup"
	ValueDiscarded      ValueName = "discarded"
	ValueRuns           ValueName = "runs"
	ValueExpected       ValueName = "expected"
)
