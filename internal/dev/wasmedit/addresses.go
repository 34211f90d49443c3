package wasmedit

import "slices"

const (
	opNop                  = "\x01"
	opI32Add               = "\x6a"
	opWrapI64, opExtendI32 = "\xa7", "\xad"
	firstLoad, lastLoad    = 0x28, 0x35
	firstStore, lastStore  = 0x36, 0x3e
)

// withShortAddresses computes each address on the stack in 32 bits, or as the offset of its load or store. Go widens the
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
	offset, ok := acceptStackAddress(in)
	if !ok {
		return nil
	}
	if load := acceptAccess(in, firstLoad, lastLoad, offset); load != nil {
		return append([]byte(getStackPointer), load...)
	}
	try := *in
	if value := acceptValue(&try); value != nil {
		if store := acceptAccess(&try, firstStore, lastStore, offset); store != nil {
			*in = try
			return slices.Concat([]byte(getStackPointer), value, store)
		}
	}
	return append(appendSigned([]byte(getStackPointer+opI32Const), offset), opI32Add...)
}

// acceptStackAddress takes Go's way of adding an offset to the stack pointer.
func acceptStackAddress(in *reader) (offset int, ok bool) {
	try := *in
	if !try.accept(getStackPointer + opExtendI32 + opI64Const) {
		return 0, false
	}
	offset = try.positiveConstant()
	if !try.accept(opI64Add + opWrapI64) {
		return 0, false
	}
	*in = try
	return offset, true
}

// acceptAccess takes a load or a store whose opcode lies in a range, and returns it with so much more offset.
func acceptAccess(in *reader, first, last byte, offset int) []byte {
	if in.failed || len(in.rest) == 0 || in.rest[0] < first || in.rest[0] > last {
		return nil
	}
	opAndAlignment := slices.Clone(in.take(2))
	return appendNumber(opAndAlignment, offset+in.number())
}

// acceptValue takes a constant, a local or a load from the stack, and any loads through that. It returns their code.
func acceptValue(in *reader) (value []byte) {
	start := in.rest
	if offset, ok := acceptStackAddress(in); ok {
		load := acceptAccess(in, firstLoad, lastLoad, offset)
		if load == nil {
			return nil
		}
		value = append([]byte(getStackPointer), load...)
	} else if in.accept(opLocalGet) || in.accept(opI64Const) {
		in.skipNumber()
		value = slices.Clone(start[:len(start)-len(in.rest)])
	} else {
		return nil
	}
	for {
		if in.accept(opWrapI64) {
			value = append(value, opWrapI64...)
		}
		load := acceptAccess(in, firstLoad, lastLoad, 0)
		if load == nil {
			return value
		}
		value = append(value, load...)
	}
}
