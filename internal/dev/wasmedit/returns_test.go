package wasmedit

import "testing"

func TestReturnAddressesBecomeRelative(t *testing.T) {
	address := functionAddress(3)
	store := func(constant int) string {
		return getStackPointer + opI64Const + string(appendSigned(nil, constant)) + storeI64
	}
	relative := func(pc string) string {
		return getStackPointer + opI64Const + pc + opLocalGet + "\x02" + opI64Add + storeI64
	}
	const twoI64Locals, minusOne = "\x02\x7e", getStackPointer + opI64Const + "\x7f" + storeI64
	others := store(address-1) + store(functionAddress(4)) + minusOne + getPC + opEnd

	body := "\x02" + oneI32Local + twoI64Locals +
		store(address+1) + call + store(address+64) + call + opLocalGet + "\x02" + opLocalTee + "\x03" + others
	want := "\x03" + oneI32Local + oneI64Local + twoI64Locals + opI64Const + string(appendSigned(nil, address)) + opLocalSet + "\x02" +
		relative("\x01") + call + relative("\xc0\x00") + call + opLocalGet + "\x03" + opLocalTee + "\x04" + others
	if got := string(withRelativeReturns([]byte(body), address)); got != want {
		t.Errorf("got  %x\nwant %x", got, want)
	}
}
