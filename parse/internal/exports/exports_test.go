package exports_test

import (
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse"
	"tokscope/parse/internal/dialect/dialecttest"
)

var expect = dialecttest.Expect

func TestAReplysUsageCountsOnce(t *testing.T) {
	const reply = "output_tokens=100, prompt_tokens=500, cached_tokens=9500, model=tern-30b"
	expect(t, logtest.Sample(t, "exports/synthetic-agent-transcript.jsonl"), record.Request, reply+", request=msg_0", reply, reply)

	const count = `{"timestamp":"2026-02-11T09:00:00Z","type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"total_tokens":1050},` +
		`"last_token_usage":{"input_tokens":1000,"cached_input_tokens":900,"output_tokens":50}}}}` + "\n"
	expect(t, strings.Repeat(count, 2), record.Request, "prompt_tokens=100, cached_tokens=900, output_tokens=50")
}

func TestOwnRecords(t *testing.T) {
	const want = "role=warmup, status=failed, time_s=12.5, decode_tps=40, !total_s, engine=a, log=b.log"
	expect(t, "source,format,kind,line,role,status,time_s,time,decode_tps,engine\nb.log,json,request,7,warmup,failed,12.5,2026-02-11T09:00:00Z,40,a\n", record.Request, want)
	original := logtest.ReadAs(t, "b.log", "# 2026-02-11T09:00:00Z a=1\nWARMUP engine=a decode_tps=40 status=failed ts=2026-02-11T09:00:12.5Z\n", parse.Options{})
	expect(t, string(logtest.JSONL(record.All(original))), record.Request, want)
}

func TestOwnRecordsFromASpreadsheet(t *testing.T) {
	const log = "source;format;kind;line;prompt_tokens;decode_tps\nb.log;json;request;7;1,024;1,040.5\nTotal;;;;1,024;1,040.5\n"
	expect(t, log, record.Request, "prompt_tokens=1024, decode_tps=1040.5")
	expect(t, log, record.Other)
}
