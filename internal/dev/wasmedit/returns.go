package wasmedit

import "slices"

const (
	opLocalGet, opLocalSet = "\x20", "\x21"
	opI64Const, opI64Add   = "\x42", "\x7c"
	getStackPointer        = opLocalGet + "\x01"
	storeI64               = "\x37\x03\x00"
	oneI64Local            = "\x01\x7e"
)

// A code address is a function's place in the table, and then a program counter of so many bits.
const (
	pcBits          = 16
	firstTablePlace = 0x1000
)

func functionAddress(i int) int { return (firstTablePlace + i) << pcBits }

// withRelativeReturns keeps the function's address in a new local, and stores each return address as
// that plus a small number. Calls then look the same in every function, and gzip well.
// The body is that of a function whose one parameter is the program counter.
func withRelativeReturns(body []byte, address int) []byte {
	in := reader{rest: body}
	runs := in.number()
	declarations, local := in.rest, 1
	for range runs {
		local += in.number()
		in.take(1)
	}
	declarations = declarations[:len(declarations)-len(in.rest)]

	stores := 0
	code, ok := replaceInstructions(in.rest, func(in *reader) []byte {
		if !in.accept(getStackPointer + opI64Const) {
			return nil
		}
		pc, ok := acceptAddress(in, address)
		if !ok || !in.accept(storeI64) {
			return nil
		}
		stores++
		sum := appendNumber([]byte(getStackPointer+opLocalGet), local)
		return append(appendSigned(append(sum, opI64Const...), pc), opI64Add+storeI64...)
	})
	if !ok || stores == 0 {
		return body
	}
	setAddress := appendNumber(append(appendSigned([]byte(opI64Const), address), opLocalSet...), local)
	return slices.Concat(appendNumber(nil, runs+1), declarations, []byte(oneI64Local), setAddress, code)
}

// acceptAddress reads a constant, and returns its program counter if it is an address within the function.
func acceptAddress(in *reader, function int) (pc int, ok bool) {
	const signBit = 0x40
	start := in.rest
	pc = in.number() - function
	negative := !in.failed && start[len(start)-len(in.rest)-1]&signBit != 0
	return pc, !in.failed && !negative && pc >= 0 && pc < 1<<pcBits
}
