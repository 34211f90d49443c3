package wasmedit

import "bytes"

// The instructions that matter here, with their operands where those never vary.
const (
	opBlock, opLoop, opIf = "\x02\x40", "\x03\x40", "\x04\x40"
	opEnd                 = "\x0b"
	opBr, opBrIf          = "\x0c", "\x0d"
	opCall                = "\x10"
	opBrTable             = "\x0e"
	opReturn              = "\x0f"
	opI32Const            = "\x41"
	getPC, setPC          = "\x20\x00", "\x21\x00"
	copyStackPointer      = "\x23\x00\x21\x01"
	pushReturnAddress     = "\x20\x01\x41\x08\x6b"
	// epilogue ends the loop and the block around it, and returns 1 to say that the stack is unwinding.
	epilogue = opEnd + "\x00" + opEnd + opI32Const + "\x01" + opEnd
)

// A function is the code of a Go function, which the compiler lays out as
//
//	block                       ; left in order to switch goroutines
//	  loop                      ; every jump sets the program counter and comes back here
//	    block … block
//	      br_table by the program counter
//	    end  piece 0  end  piece 1  …  end  the last piece
//	  end
//	end
type function struct {
	before, after []byte // the code around the loop
	table         []int  // the piece for each value of the program counter
	pieces        []piece
}

// A piece is a stretch of code that is entered only at its start.
type piece struct {
	steps []step
	// resumable says that the runtime may enter the function here: after a call, or at the call
	// that runs the deferred functions, which has no arguments.
	resumable bool
}

func (p piece) startsWithCall() bool {
	return len(p.steps) > 0 && bytes.HasPrefix(p.steps[0].code, []byte(pushReturnAddress))
}

// A step is plain code, and then a branch that leaves its piece.
type step struct {
	code   []byte
	branch branch
	target int // the piece jumped to
	depth  int // how many of the piece's own blocks the branch lies in
}

type branch uint8

const (
	noBranch branch = iota
	jump
	jumpIf
	unwindIf
	// leave follows a call that can only come back to unwind the stack: a panic, or the stack's growth.
	leave
)

// parseFunction reports false for a function that has no jumps, or is not laid out as above.
func parseFunction(body []byte) (f function, ok bool) {
	in := reader{rest: body}
	in.skipLocals()
	if !in.accept(copyStackPointer) {
		return f, false
	}
	in.accept(opBlock)
	f.before = body[:len(body)-len(in.rest)]
	if !in.accept(opLoop) {
		return f, false
	}
	count := 0
	for in.accept(opBlock) {
		count++
	}
	if !in.accept(getPC + opBrTable) {
		return f, false
	}
	for range in.number() + 1 {
		f.table = append(f.table, in.number())
		if in.failed || f.table[len(f.table)-1] >= count {
			return f, false
		}
	}
	in.failed = !in.accept(opEnd)
	afterCall := true
	for i := 0; i < count && !in.failed; i++ {
		p := piece{resumable: afterCall}
		p.steps, afterCall = f.readSteps(&in, count-1-i)
		p.resumable = p.resumable || p.startsWithCall()
		f.pieces = append(f.pieces, p)
	}
	f.after = in.rest
	return f, !in.failed
}

// readSteps reads a piece and its end. It lies in so many blocks within the loop.
func (f *function) readSteps(in *reader, blocks int) (steps []step, endsInCall bool) {
	start, depth := in.rest, 0
	for !in.failed {
		s := step{code: start[:len(start)-len(in.rest)], depth: depth}
		switch {
		case f.acceptJump(in, opIf, blocks+depth+1, opEnd, &s.target):
			s.branch = jumpIf
		case f.acceptJump(in, "", blocks+depth, "", &s.target):
			s.branch = jump
		case bytes.HasSuffix(in.rest, []byte(epilogue)) && in.accept(string(appendNumber([]byte(opBrIf), blocks+depth+1))):
			s.branch = unwindIf
		case depth == 0 && in.accept(opEnd):
			return append(steps, s), len(s.code) == 0 && len(steps) > 0 && steps[len(steps)-1].branch == unwindIf
		default:
			depth = skipInstruction(in, depth)
			continue
		}
		steps, start = append(steps, s), in.rest
	}
	return nil, false
}

// acceptJump takes a jump through the loop, which is so many labels out, between opening and closing.
func (f *function) acceptJump(in *reader, opening string, loop int, closing string, target *int) bool {
	try := *in
	if !try.accept(opening) || !try.accept(opI32Const) {
		return false
	}
	pc := try.number()
	if !try.accept(setPC+opBr) || try.number() != loop || !try.accept(closing) {
		return false
	}
	*in, *target = try, f.table[min(pc, len(f.table)-1)]
	return true
}

// skipInstruction passes over one that Go's assembler writes, and returns the depth of blocks after it.
// It fails on any other, and on a branch that leaves the piece.
func skipInstruction(in *reader, depth int) int {
	first := in.take(1)
	if in.failed {
		return depth
	}
	switch op := first[0]; {
	case op >= 0x02 && op <= 0x04: // block, loop, if
		in.take(1)
		depth++
	case op == opEnd[0]:
		depth--
	case op == opBr[0], op == opBrIf[0]:
		in.failed = in.number() >= depth
	case op == 0x10, op >= 0x20 && op <= 0x24, op >= 0x3f && op <= 0x42: // call, variables, memory's size, whole constants
		in.skipNumber()
	case op == 0x11, op >= 0x28 && op <= 0x3e: // indirect call, loads and stores
		in.skipNumber()
		in.skipNumber()
	case op == 0x43, op == 0x44: // floating constants
		in.take(4 << (op - 0x43))
	case op == 0xfc: // saturating conversions, memory.copy and memory.fill
		sub := in.number()
		known := sub <= 7 || sub == 10 && in.accept("\x00\x00") || sub == 11 && in.accept("\x00")
		in.failed = in.failed || !known
	case op <= 0x01, op == 0x05, op == 0x0f, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4: // no operands
	default:
		in.failed = true
	}
	return depth
}

// replaceInstructions calls replace at each instruction. If that returns code, the code stands for all that it read.
func replaceInstructions(code []byte, replace func(*reader) []byte) (out []byte, ok bool) {
	in := reader{rest: code}
	for len(in.rest) > 0 && !in.failed {
		start, try := in.rest, in
		if replacement := replace(&try); replacement != nil {
			out, in = append(out, replacement...), try
			continue
		}
		switch {
		case in.accept(opBr), in.accept(opBrIf):
			in.number()
		case in.accept(opBrTable):
			for range in.number() + 1 {
				in.number()
			}
		default:
			skipInstruction(&in, 0)
		}
		out = append(out, start[:len(start)-len(in.rest)]...)
	}
	return out, !in.failed
}
