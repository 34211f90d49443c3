package wasmedit

import "slices"

const (
	opNop                  = "\x01"
	opI32Add               = "\x6a"
	opWrapI64, opExtendI32 = "\xa7", "\xad"
	firstLoad, lastLoad    = 0x28, 0x35
)

// withShortAddresses computes each address on the stack in 32 bits, or as its load's offset. Go widens the
// stack pointer to 64 bits, adds and narrows it again. The body's local 1 is the stack pointer.
func withShortAddresses(body []byte) []byte {
	in := reader{rest: body}
	in.skipLocals()
	code, ok := replaceInstructions(in.rest, shortAddress)
	if !ok {
		return body
	}
	return slices.Concat(body[:len(body)-len(in.rest)], code)
}

func shortAddress(in *reader) []byte {
	if in.accept(opNop) || in.accept(opExtendI32+opWrapI64) {
		return []byte{}
	}
	if !in.accept(getStackPointer + opExtendI32 + opI64Const) {
		return nil
	}
	offset := in.positiveConstant()
	if !in.accept(opI64Add+opWrapI64) || len(in.rest) == 0 {
		return nil
	}
	if op := in.rest[0]; op < firstLoad || op > lastLoad {
		return append(appendSigned([]byte(getStackPointer+opI32Const), offset), opI32Add...)
	}
	opAndAlignment := in.take(2)
	return appendNumber(append([]byte(getStackPointer), opAndAlignment...), offset+in.number())
}
