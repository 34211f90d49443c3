package record

// Further values of Topic.
const (
	// TopicPartialOffload says that only Limit of a model's Needed bytes are on the GPU,
	// where the source gives no count of layers.
	TopicPartialOffload = "partial-offload"
	// TopicDoubtful says that a benchmark's figures may not be what they seem. Message says why.
	TopicDoubtful = "doubtful-benchmark"
)
