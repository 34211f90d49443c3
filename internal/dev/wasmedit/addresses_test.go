package wasmedit

import "testing"

func TestStackAddressesBecomeShort(t *testing.T) {
	const noLocals, loadI64 = "\x00", "\x29\x03"
	const sum = opI64Const + "\x01" + opI64Const + "\x02" + opI64Add
	wide := func(offset string) string {
		return getStackPointer + opExtendI32 + opI64Const + offset + opI64Add + opWrapI64
	}
	for name, c := range map[string]struct{ code, want string }{
		"a load":             {wide("\xe8\x00") + loadI64 + "\x20", getStackPointer + loadI64 + "\x88\x01"},
		"a store":            {wide("\x08") + opI64Const + "\x01" + storeI64, getStackPointer + opI64Const + "\x01" + "\x37\x03\x08"},
		"a copy":             {wide("\x08") + wide("\x10") + loadI64 + "\x00" + storeI64, getStackPointer + getStackPointer + loadI64 + "\x10" + "\x37\x03\x08"},
		"a store of a sum":   {wide("\x08") + sum + storeI64, getStackPointer + opI32Const + "\x08" + opI32Add + sum + storeI64},
		"a negative offset":  {wide("\x78") + loadI64 + "\x00", wide("\x78") + loadI64 + "\x00"},
		"steps of no effect": {opNop + getStackPointer + opExtendI32 + opWrapI64, getStackPointer},
	} {
		if got := string(withShortAddresses([]byte(noLocals + c.code + opEnd))); got != noLocals+c.want+opEnd {
			t.Errorf("%s: got %x, want %x", name, got, noLocals+c.want+opEnd)
		}
	}
}
