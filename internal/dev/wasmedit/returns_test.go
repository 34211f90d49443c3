package wasmedit

import "testing"

func TestReturnAddressesBecomeRelative(t *testing.T) {
	address := functionAddress(3)
	store := func(constant int) string {
		return getStackPointer + opI64Const + string(appendSigned(nil, constant)) + storeI64
	}
	relative := func(pc string) string {
		return getStackPointer + opLocalGet + "\x03" + opI64Const + pc + opI64Add + storeI64
	}
	const twoLocals, minusOne = "\x02\x7f", getStackPointer + opI64Const + "\x7f" + storeI64
	others := store(address-1) + store(functionAddress(4)) + minusOne + opEnd

	body := "\x01" + twoLocals + store(address+1) + call + store(address+64) + call + others
	want := "\x02" + twoLocals + oneI64Local + opI64Const + string(appendSigned(nil, address)) + opLocalSet + "\x03" +
		relative("\x01") + call + relative("\xc0\x00") + call + others
	if got := string(withRelativeReturns([]byte(body), address)); got != want {
		t.Errorf("got  %x\nwant %x", got, want)
	}
}
