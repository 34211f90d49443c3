package findings_test

import (
	"maps"
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// pods prints windows in turn: those of two healthy pods, and of a third with some figures changed.
func pods(third string, windows int, changed nums) func(*log) {
	return func(l *log) {
		l.format = "vllm"
		for i := range windows {
			for _, pod := range []string{"chat-a1", "chat-b2", third} {
				n := nums{record.TimeS: 10 * float64(i), record.OutputThroughput: 600, record.Running: 12, record.KVUsage: 0.4}
				if pod == third {
					maps.Copy(n, changed)
				}
				l.add(record.Interval, n, texts{record.Instance: pod})
			}
		}
	}
}

func failingPod(failed, elsewhere int) func(*log) {
	return func(l *log) {
		for pod, failures := range map[string]int{"chat-a1": elsewhere, "chat-b2": failed} {
			for i := range 50 {
				d := l.draft(record.Request, nil, texts{record.Instance: pod})
				if i < failures {
					d.Status = record.Failed
				}
				l.Add(d)
			}
		}
	}
}

func TestOddInstance(t *testing.T) {
	check(t, doc.IDOddInstance, []ruleCase{
		{"equals", pods("chat-c3", 8, nil), nil},
		{"slow", pods("chat-c3", 8, nums{record.OutputThroughput: 399}), []want{{doc.Problem, 0, values{doc.ValueRatio: 1.5}, "chat-c3 is 1.50× slower than its 2 peers"}}},
		{"a little slower", pods("chat-c3", 8, nums{record.OutputThroughput: 401}), nil},
		{"slow in five windows", pods("chat-c3", 6, nums{record.OutputThroughput: 150}), []want{{}}},
		{"slow in four", pods("chat-c3", 5, nums{record.OutputThroughput: 150}), nil},
		{"another service", pods("embed-1", 8, nums{record.OutputThroughput: 150}), nil},
		{"slower at a lower load", pods("chat-c3", 8, nums{record.OutputThroughput: 350, record.Running: 7}), nil},
		{"twice the load", pods("chat-c3", 8, nums{record.Running: 24}), []want{{severity: doc.Warning, says: "far more of the load"}}},
		{"nearly twice", pods("chat-c3", 8, nums{record.Running: 23}), nil},
		{"half the load", pods("chat-c3", 8, nums{record.Running: 6}), []want{{says: "far less of the load"}}},
		{"fuller", pods("chat-c3", 8, nums{record.KVUsage: 0.8}), []want{{says: "80% full, against 40%"}}},
		{"a little fuller", pods("chat-c3", 8, nums{record.KVUsage: 0.79}), nil},
		{"failing", failingPod(5, 1), []want{{severity: doc.Problem, says: "chat-b2 fails 10%"}}},
		{"a few failures", failingPod(4, 0), nil},
		{"both failing", failingPod(7, 2), nil},
	})
}
