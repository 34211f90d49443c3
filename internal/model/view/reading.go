package view

// A Reading is the user's corrections to how one source is read.
type Reading struct {
	Format string `json:"format,omitempty"` // empty means told by content
	// Meanings maps a source's field name to "FIELD", "FIELD:UNIT", ":UNIT" or "none",
	// as in "tps" to "decode_tps" or "ttft" to "ttft_s:ms".
	Meanings map[string]string `json:"meanings,omitempty"`
}
