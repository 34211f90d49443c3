package record

// TopicNotStreamed is the Topic of an event on a load test's line: its replies came whole, so its
// times to the first token and between tokens were left out.
const TopicNotStreamed = "not-streamed"
