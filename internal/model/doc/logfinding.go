package doc

// Findings about ordinary logs, beside IDErrors.
const (
	IDFailedStep FindingID = "failed-step"
	IDNewError   FindingID = "new-error"
)
