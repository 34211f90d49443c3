package plaintext_test

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/celltest"
)

func expect(t *testing.T, log, fields, want string) {
	t.Helper()
	if got := celltest.Cells(logtest.Rows(t, log), fields); got != want {
		t.Errorf("%q, %s:\n got %s\nwant %s", log, fields, got, want)
	}
}

func TestTimeLevelAndMessage(t *testing.T) {
	const at = "1773479107"        // 2026-03-14 09:05:07 UTC
	const yearless = "-2076504893" // the same, in the year that stands in for none
	for line, want := range map[string]string{
		"2026-03-14T09:05:07Z ERROR disk is full":                       at + ",error,disk is full",
		"2026-03-14 10:05:07 PM +1300 WARN disk is full":                at + ",warning,disk is full",
		"DISK 1773479107 2026.03.14 rack-1 FATAL disk is full":          at + ",error,disk is full",
		"2026/03/14 09:05:07 disk is full":                              at + ",,disk is full",
		"2026/03/14 09:05:07 [warn] 31#31: *7 disk is full":             at + ",warning,disk is full",
		"2026-03-14 09:05:07,000 - app.db - WARNING - disk is full":     at + ",warning,disk is full",
		"2026-03-14 09:05:07.000 | ERROR    | disk is full":             at + ",error,disk is full",
		"2026-03-14 09:05:07.000 [pool-1 thread 2] DEBUG disk is full":  at + ",info,disk is full",
		"2026-03-14 09:05:07,000 WARN [main] a.B: disk is full":         at + ",warning,a.B: disk is full",
		"2026-03-14 09:05:07, Info      Setup  ready":                   at + ",info,Setup  ready",
		"2026-03-14T09:05:07.000Z\terror\tdisk is full":                 at + ",error,disk is full",
		"[2026-03-14 09:05:07] production.ERROR: disk is full":          at + ",error,disk is full",
		"[2026-03-14 09:05:07,000: WARNING/MainProcess] disk is full":   at + ",warning,disk is full",
		"[2026-03-14T09:05:07Z WARN  app] disk is full":                 at + ",warning,app] disk is full",
		"[Sat Mar 14 09:05:07.000000 2026] [core:error] disk is full":   at + ",error,disk is full",
		"[Sat Mar 14 09:05:07 2026] [notice] ready":                     at + ",info,ready",
		"14-Mar-2026 09:05:07.000 SEVERE [main] disk is full":           at + ",error,disk is full",
		"[INFO] 2026-03-14 09:05:07 ready":                              at + ",info,ready",
		"E20260314 09:05:07.000000 12 db.cc:40] disk is full":           at + ",error,disk is full",
		"1773479107 WARN disk is full":                                  at + ",warning,disk is full",
		"- 1773479107 2026.03.14 rack-1 RAS KERNEL FATAL disk is full":  at + ",error,disk is full",
		"W0314 09:05:07.000000   12 db.go:40] disk is full":             yearless + ",warning,disk is full",
		"03-14 09:05:07.000  12  34 E Store: disk is full":              yearless + ",error,Store: disk is full",
		"Mar 14 09:05:07 box sshd[12]: error: key is bad":               yearless + ",error,key is bad",
		"Mar 14 09:05:07 box Text Editor[12]: saved":                    yearless + ",,saved",
		"ERROR:root:disk is full":                                       ",error,root:disk is full",
		"warning: unused name":                                          ",warning,unused name",
		"main.c:12:3: error: no such type":                              ",error,main.c:12:3: error: no such type",
		"2026-03-14 09:05:07 INFO no ERROR was found":                   at + ",info,no ERROR was found",
		"2026-03-14 09:05:07 error rate is 0.1":                         at + ",,error rate is 0.1",
		"2026-03-14 09:05:07 I think so":                                at + ",,I think so",
		"2026-03-14 09:05:07 job was due at 2020-01-01 00:00:00":        at + ",,job was due at 2020-01-01 00:00:00",
		"copied 1773479107 bytes":                                       ",,copied 1773479107 bytes",
		"I saw an ERROR in the log, sadly.":                             ",error,I saw an ERROR in the log, sadly.",
		"2026-03-14 09:05:07 state changed to WARNING after two checks": at + ",,state changed to WARNING after two checks",
	} {
		expect(t, line+"\n", "time,level,message", want)
	}
}

func TestClocksWithNoDate(t *testing.T) {
	expect(t, "I1231 23:59:58.500000 1 a.go:1] old\nI0101 00:00:01.000000 1 a.go:1] new\n", "time_s", "0; 2.5")
	expect(t, "[    1.250000] usb 1-1: found\n[   11.500000] usb 1-1: gone\n", "time_s", "0; 10.25")
}

func TestDayAndMonth(t *testing.T) {
	log := strings.Repeat("01/02/2024 10:00:00 INFO tick\n", 50)
	if p := logtest.Read(t, log).Problems; len(p) != 1 || !strings.Contains(p[0].Message, "01/02/2024 10:00:00 was read as 2 January 2024") {
		t.Errorf("problems are %v", p)
	}
	table := logtest.Read(t, log+"13/02/2024 10:00:00 INFO tick\n")
	if rows := record.All(table); len(table.Problems) > 0 || rows.At(50).Or(record.TimeS, 0) != 12*24*3600 {
		t.Errorf("a later date did not settle it: %v, %s", table.Problems, logtest.JSONL(rows.Slice(50, 51)))
	}
}

func TestStackTraces(t *testing.T) {
	const fields = "line,level,trace_lines,exception"
	expect(t, logtest.Sample(t, "plaintext/synthetic-service.log"), fields,
		"1,info,,; 2,warning,,; 3,error,4,KeyError: 'sku-9'; 8,info,,; 9,error,4,java.io.IOException: connection reset; 14,info,,")
	expect(t, "INFO ok\nTraceback (most recent call last):\n  File \"a.py\", line 1\nOSError: gone\n\n"+
		"During handling of the above exception, another exception occurred:\n\nTraceback (most recent call last):\n  File \"a.py\", line 3\nValueError: bad\nINFO next\n",
		"line,level,message", "1,info,ok; 2,error,ValueError: bad; 11,info,next")
	expect(t, "panic: index out of range\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/main.go:8 +0x1d\nexit status 2\nINFO restarted\n",
		fields, "1,error,5,index out of range; 7,info,,")
	expect(t, "TypeError: x is undefined\n    at run (/app/a.js:3:9)\n    at /app/b.js:1:1\n", fields, "1,error,2,TypeError: x is undefined")
	expect(t, "Traceback (most recent call last):\n  File \"a.py\", line 1\nINFO: cut off\n", "line,level", "1,error; 3,info")
}

func TestAccessLines(t *testing.T) {
	const fields = "client,method,path,fields.status,size,duration_s,level"
	expect(t, logtest.Sample(t, "plaintext/synthetic-access.log"), fields+",time_s",
		"192.0.2.10,GET,/index.html,200,5120,0.004,info,0; 192.0.2.11,POST,/cart,502,157,1.25,error,2; 2001:db8::7,GET,/logo.png,304,,0.001,info,7")
	for line, want := range map[string]string{
		`192.0.2.1 - - [14/Mar/2026:09:00:00 +0000] "GET / HTTP/1.0" 404 12 "-" "curl" 2500`:            "192.0.2.1,GET,/,404,12,0.0025,info",
		`192.0.2.1 - - [14/Mar/2026:09:00:00 +0000] "GET / HTTP/1.0" 200 12 "-" "curl" uct=0.1 rt=0.25`: "192.0.2.1,GET,/,200,12,0.25,info",
		`INFO:     192.0.2.1:5012 - "PUT /a HTTP/1.1" 201 Created`:                                      "192.0.2.1,PUT,/a,201,,,info",
		`GET /a 200 12.5 ms - 512`: ",GET,/a,200,512,0.0125,info",
		`INFO 192.0.2.1 "GET /a HTTP/1.1" status: 200 len: 1893 time: 0.25`: "192.0.2.1,GET,/a,200,1893,0.25,info",
		`GET ready for 200 guests.`:                                         ",,,,,,",
	} {
		expect(t, line+"\n", fields, want)
	}
}

func TestRedrawnLinesKeepTheirOwnMessage(t *testing.T) {
	expect(t, "WARN first try\rINFO second\n", "message", "first try; second")
}

func FuzzLines(f *testing.F) {
	f.Add(logtest.Sample(f, "plaintext/synthetic-service.log"))
	f.Add(logtest.Sample(f, "plaintext/synthetic-access.log"))
	f.Add("W0314 09:05:07.0 1 a] x\n[ 1.250000] [a:warn] y\n1/2/24 3:04 PM E/z\npanic: a\n")
	f.Fuzz(func(t *testing.T, log string) {
		for r := range logtest.Rows(t, log).All() {
			if serious := r.Text(record.Level) == record.Warning || r.Text(record.Level) == record.Error; r.Format() == "text" && serious != (r.Kind() == record.Event) {
				t.Fatalf("line %d is a %v of level %q", r.Line(), r.Kind(), r.Text(record.Level))
			}
		}
	})
}

func BenchmarkPlainText(b *testing.B) {
	for _, style := range []struct{ name, line string }{
		{"service", "2026-03-14 09:%02d:%02d,120 INFO [worker-3] shop.api.Orders: served order %d, which had 3 items, in 31 ms\n"},
		{"access", "192.0.2.10 - - [14/Mar/2026:09:%02d:%02d +0100] \"GET /shop/items HTTP/1.1\" 200 %d \"-\" \"Mozilla/5.0 (X11; Linux x86_64)\" 0.004\n"},
	} {
		var log []byte
		for i := range 30_000 {
			log = fmt.Appendf(log, style.line, i/600, i/10%60, i)
		}
		b.Run(style.name, func(b *testing.B) {
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				logtest.Read(b, string(log))
			}
		})
	}
}

func TestLevelsThatAreNoWord(t *testing.T) {
	expect(t, "<10>1 2026-03-19T12:00:00Z host app 12 - [a b=\"c\"] raid degraded\n<14>Mar 19 12:00:01 host app: fine\n", "level,message", "error,raid degraded; info,fine")
	expect(t, "INFO:     192.0.2.2:50002 - \"GET /a/42 HTTP/1.1\" 500 Internal Server Error\nINFO:     192.0.2.3:50003 - \"GET /a HTTP/1.1\" 404 Not Found\n",
		"level,route,client,level_source", "error,/a/:id,192.0.2.2,; info,/a,192.0.2.3,")
	expect(t, "[GIN] 2026/02/25 - 02:15:20 | 502 | 1.5ms |  192.0.2.1 | GET  \"/u/5f0c2a9e-11aa-4bbb-8ccc-0123456789ab/v2\"\n", "level,route,duration_s", "error,/u/:id/v2,0.0015")
}

func TestASyslogLineKeepsItsOwnTime(t *testing.T) {
	expect(t, "Mar  3 10:00:00 web1 cron[1]: started\nMar  3 10:45:00 web1 app[2]: 2026-03-03T08:00:00Z ERROR gone\n", "time_s,level", "0,; 2700,error")
}
