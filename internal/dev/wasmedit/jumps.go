package wasmedit

import "slices"

// returnIfUnwinding does what a branch out of the loop does. Unlike that branch it is the same after every call, so it gzips to nothing.
const returnIfUnwinding = opIf + opI32Const + "\x01" + opReturn + opEnd

// withDirectJumps returns the function with each forward jump as one branch. Only backward jumps and the
// runtime still go through the table, so the browser's compiler can keep values in registers.
func (f function) withDirectJumps() []byte {
	n := len(f.pieces)
	dispatched, labelled := make([]bool, n), make([]bool, n)
	for i, p := range f.pieces {
		dispatched[i] = dispatched[i] || p.resumable
		for _, s := range p.steps {
			if s.branch == jump || s.branch == jumpIf {
				labelled[s.target] = true
				dispatched[s.target] = dispatched[s.target] || s.target <= i
			}
		}
	}
	// label[i] counts the labels up to and including piece i's.
	label, labels := make([]int, n), 0
	for i := range n {
		labelled[i] = labelled[i] || dispatched[i]
		if labelled[i] {
			labels++
		}
		label[i] = labels
	}

	out := append(slices.Clone(f.before), opLoop...)
	for range labels {
		out = append(out, opBlock...)
	}
	table := slices.Clone(f.table)
	for len(table) > 1 && !dispatched[table[len(table)-1]] {
		table = table[:len(table)-1]
	}
	out = appendNumber(append(out, getPC+opBrTable...), len(table)-1)
	last := 0
	for _, i := range table {
		if dispatched[i] {
			last = label[i] - 1
		}
		out = appendNumber(out, last)
	}
	for i, p := range f.pieces {
		if labelled[i] {
			out = append(out, opEnd...)
		}
		for _, s := range p.steps {
			out = append(out, s.code...)
			loop := labels - label[i] + s.depth
			switch {
			case s.branch == noBranch:
			case s.branch == unwindIf:
				out = append(out, returnIfUnwinding...)
			case s.target > i && s.branch == jump:
				out = appendNumber(append(out, opBr...), label[s.target]-label[i]-1+s.depth)
			case s.target > i:
				out = appendNumber(append(out, opBrIf...), label[s.target]-label[i]-1+s.depth)
			default:
				out = append(appendSigned(append(out, opI32Const...), slices.Index(f.table, s.target)), setPC...)
				op := opBr
				if s.branch == jumpIf {
					op = opBrIf
				}
				out = appendNumber(append(out, op...), loop)
			}
		}
	}
	return append(append(out, opEnd...), f.after...)
}

// appendSigned appends a number that is not negative where a signed one is expected.
func appendSigned(b []byte, n int) []byte {
	for ; n >= 0x40; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n))
}
