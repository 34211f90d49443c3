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
	f, ok := parseFunction(fivePieces(
		opIf+through("\x03", "\x05")+opEnd, // forward, to piece 3
		opNop,                              // only fallen into
		call+opBrIf+"\x03",                 // the target of a backward jump; it ends in a call
		opNop,                              // resumed after that call
		through("\x02", "\x00"),
	))
	if !ok {
		t.Fatal("the function was not recognised")
	}
	// Pieces 0, 2 and 3 keep their labels, and are all that the table leads to.
	const want = prologue + opBlock + opBlock + opBlock + getPC + opBrTable + "\x03" + "\x00\x00\x01\x02" +
		opEnd + opBrIf + "\x01" + opNop +
		opEnd + call + returnIfUnwinding +
		opEnd + opNop + opI32Const + "\x02" + setPC + opBr + "\x00" + epilogue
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
