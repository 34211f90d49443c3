package wasmedit

import "slices"

const (
	opLocalGet, opLocalSet, opLocalTee = "\x20", "\x21", "\x22"
	opI64Const, opI64Add               = "\x42", "\x7c"
	getStackPointer                    = opLocalGet + "\x01"
	storeI64                           = "\x37\x03\x00"
	oneI32Local, oneI64Local           = "\x01\x7f", "\x01\x7e"
	// addressLocal follows the program counter and the stack pointer.
	addressLocal = "\x02"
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
	if !in.accept(oneI32Local) {
		return body
	}
	laterLocals := in.rest
	in = reader{rest: body}
	in.skipLocals()
	laterLocals = laterLocals[:len(laterLocals)-len(in.rest)]

	stores := 0
	code, ok := replaceInstructions(in.rest, func(in *reader) []byte {
		if pc, ok := acceptReturnAddress(in, address); ok {
			stores++
			return append(appendSigned([]byte(getStackPointer+opI64Const), pc), opLocalGet+addressLocal+opI64Add+storeI64...)
		}
		return moveLocal(in)
	})
	if !ok || stores == 0 {
		return body
	}
	setAddress := append(appendSigned([]byte(opI64Const), address), opLocalSet+addressLocal...)
	return slices.Concat(appendNumber(nil, runs+1), []byte(oneI32Local+oneI64Local), laterLocals, setAddress, code)
}

// acceptReturnAddress takes the store of an address within the function, and returns its program counter.
func acceptReturnAddress(in *reader, function int) (pc int, ok bool) {
	try := *in
	if !try.accept(getStackPointer + opI64Const) {
		return 0, false
	}
	pc = try.positiveConstant() - function
	if pc < 0 || pc >= 1<<pcBits || !try.accept(storeI64) {
		return 0, false
	}
	*in = try
	return pc, true
}

// moveLocal rewrites a use of a local that now comes after addressLocal.
func moveLocal(in *reader) []byte {
	for _, op := range []string{opLocalGet, opLocalSet, opLocalTee} {
		if !in.accept(op) {
			continue
		}
		if local := in.number(); local >= int(addressLocal[0]) {
			return appendNumber([]byte(op), local+1)
		}
		break
	}
	return nil
}
