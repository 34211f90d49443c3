package wasmedit

import "testing"

func TestReorderingKeepsEveryReference(t *testing.T) {
	const noLocals, table = "\x00", "\x01" + segmentStart + "\x05" + segmentEnd + "\x02"
	// Function 0 is imported. Function 1 calls 2 and 0, and 2 has a constant that looks like a call.
	first, second := noLocals+opCall+"\x02"+opCall+"\x00"+opEnd, noLocals+opI32Const+opCall+opCall+"\x01"+opEnd
	m := &module{sections: []section{
		{functionSection, []byte("\x02\x07\x08")},
		{exportSection, []byte("\x02" + "\x03run\x00\x01" + "\x03mem\x02\x01")},
		{elementSection, []byte(table + "\x01\x02")},
		{codeSection, nil},
	}}
	if !m.reorder([][]byte{[]byte(first), []byte(second)}, []int{1, 0}, 1) {
		t.Fatal("the module was refused")
	}
	for id, want := range map[byte]string{
		functionSection: "\x02\x08\x07",
		exportSection:   "\x02" + "\x03run\x00\x02" + "\x03mem\x02\x01",
		elementSection:  table + "\x02\x01",
		codeSection:     "\x02" + "\x06" + noLocals + opI32Const + opCall + opCall + "\x02" + opEnd + "\x06" + noLocals + opCall + "\x01" + opCall + "\x00" + opEnd,
	} {
		if got := string(m.section(id)); got != want {
			t.Errorf("section %d is %x, want %x", id, got, want)
		}
	}
}
