package wasmedit

import (
	"strings"
	"testing"
)

const (
	prologue = "\x00" + copyStackPointer + opBlock + opLoop
	call     = "\x10\x07"
)

// through is a jump to a program counter, by way of the loop that is so many labels out.
func through(pc, loop string) string { return opI32Const + pc + setPC + opBr + loop }

// fivePieces is a function whose program counters are its pieces' numbers.
func fivePieces(pieces ...string) []byte {
	table := getPC + opBrTable + "\x04" + "\x00\x01\x02\x03\x04"
	return []byte(prologue + strings.Repeat(opBlock, 5) + table + opEnd + strings.Join(pieces, opEnd) + epilogue)
}

func TestJumpsBecomeDirect(t *testing.T) {
	const (
		start   = "\x00" + copyStackPointer + opBlock + opBlock
		toFirst = opI32Const + "\x00" + setPC
	)
	for name, c := range map[string]struct {
		pieces []string
		want   string
	}{
		"a forward jump, and a loop that is entered at its top": {
			[]string{opIf + through("\x04", "\x05") + opEnd, opNop, opNop, opIf + through("\x02", "\x02") + opEnd, opNop},
			start + opBlock + opBrIf + "\x00" + opNop + opLoop + opNop + opBrIf + "\x00" + opEnd + opEnd + opNop,
		},
		"a loop that is entered at its test": {
			[]string{through("\x03", "\x04"), opNop, opNop, opIf + through("\x02", "\x02") + opEnd, opNop},
			start + opBlock + opI32Const + "\x03" + setPC + opBr + "\x00" + opNop + toFirst + opEnd +
				opLoop + opBlock + opBlock + getPC + opBrIf + "\x01" + opEnd + opNop + opEnd + toFirst + opBrIf + "\x00" + opEnd + opNop,
		},
		"a goroutine resumes after a call within a loop": {
			[]string{opNop, opNop, call + opBrIf + "\x03", through("\x02", "\x01"), opNop},
			start + opBlock + opBlock + getPC + opBrIf + "\x01" + opEnd + opNop + opNop + toFirst + opEnd +
				opLoop + opBlock + opBlock + getPC + opBrIf + "\x01" + opEnd + call + returnIfUnwinding + opEnd + toFirst + opBr + "\x00" + opEnd + opNop,
		},
		"several places to resume at need a table": {
			[]string{opNop, call + opBrIf + "\x04", opNop, call + opBrIf + "\x02", opNop},
			start + opBlock + opBlock + opBlock + getPC + opI32Eqz + opBrIf + "\x00" + getPC + opI32Const + "\x02" + opI32Sub + opBrTable + "\x02\x01\x01\x02" +
				opEnd + opNop + call + returnIfUnwinding + opEnd + opNop + call + returnIfUnwinding + opEnd + opNop,
		},
	} {
		f, ok := parseFunction(fivePieces(c.pieces...))
		if !ok {
			t.Fatalf("%s: the function was not recognised", name)
		}
		if got := string(f.withDirectJumps()); got != c.want+epilogue {
			t.Errorf("%s:\n got %x\nwant %x", name, got, c.want+epilogue)
		}
	}
}

func TestLoopsThatOverlapAreNested(t *testing.T) {
	f, _ := parseFunction(fivePieces(opNop, opNop, opNop, opIf+through("\x01", "\x02")+opEnd, through("\x02", "\x00")))
	outer := f.nestLoops().loops[0]
	if inner := outer.loops[0]; outer.first != 1 || outer.end != 5 || inner.first != 2 || inner.end != 5 {
		t.Errorf("got %+v around %+v", outer, inner)
	}
}

func TestNothingResumesAfterAPanic(t *testing.T) {
	const panics = opI32Const + "\x00" + call
	f, _ := parseFunction(fivePieces(opNop, panics+copyStackPointer+opBrIf+"\x04", opNop, opNop, opNop))
	f.leaveAfter(callsNeverResumed(map[int]string{6: "runtime.growslice", 7: "runtime.goPanicIndex"}))
	const want = "\x00" + copyStackPointer + opBlock + opBlock + opNop + panics + opReturn + opNop + opNop + opNop + epilogue
	if got := string(f.withDirectJumps()); got != want {
		t.Errorf("got  %x\nwant %x", got, want)
	}
}

func TestTheCallOfDeferredFunctionsStaysInTheTable(t *testing.T) {
	f, ok := parseFunction(fivePieces(opNop, opNop, pushReturnAddress+call+opBrIf+"\x03", opNop, opNop))
	if !ok || f.pieces[1].resumable || !f.pieces[2].resumable || !f.pieces[3].resumable || f.pieces[4].resumable {
		t.Errorf("got %+v, %v", f.pieces, ok)
	}
}

func TestUnknownCodeIsLeftAlone(t *testing.T) {
	for name, piece := range map[string]string{
		"a vector instruction":       "\xfd\x0c",
		"a branch to a later piece":  opBr + "\x01",
		"an operand that has no end": "\x42\x80",
	} {
		body := fivePieces(piece, opNop, opNop, opNop, opNop)
		if name == "an operand that has no end" {
			body = body[:strings.Index(string(body), piece)+len(piece)]
		}
		if _, ok := parseFunction(body); ok {
			t.Errorf("%s was taken", name)
		}
	}
}
