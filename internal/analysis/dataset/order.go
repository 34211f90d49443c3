package dataset

import (
	"cmp"
	"math"
	"slices"

	"tokscope/internal/model/clock"
)

const (
	// maxJitter is the most seconds by which the lines of one log are out of order.
	maxJitter = 60
	// minFallingShare is the share of its steps that go back in a log that runs newest first.
	minFallingShare = 0.8
)

// A piece is a stretch of a stream in which the clock runs forward.
type piece struct {
	stream   *stream
	start    int // its first place in the whole stream
	from, to float64
}

// sortByTime puts a stream in time order where it runs newest first, or joins parts in the wrong order, as `cat log*` does.
// Pieces that cover the same time with other records are different runs, and keep their order.
func (s *stream) sortByTime() {
	if s.clock.first.Form < clock.Yearless {
		return // an elapsed clock starts again with its engine, and a time of day with each day
	}
	times := s.clock.times(s.rows)
	if runsBackward(times) {
		slices.Reverse(s.positions)
		s.setPositions(s.positions)
		return
	}
	pieces := s.cutAtJumps(times)
	if pieces == nil {
		return
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.from, b.from) })
	for i := 1; i < len(pieces); i++ {
		if pieces[i].from < pieces[i-1].to-maxJitter && !dropOverlap(pieces[i-1].stream, pieces[i].stream) {
			return
		}
	}
	var positions []int32
	for _, p := range pieces {
		positions = append(positions, p.stream.positions...)
	}
	s.setPositions(positions)
}

func runsBackward(times Vector) bool {
	var rising, falling float64
	last := math.NaN()
	for _, t := range times {
		if t > last {
			rising++
		} else if t < last {
			falling++
		}
		if t >= lowest {
			last = t
		}
	}
	return falling > 1 && falling >= minFallingShare*(rising+falling)
}

// cutAtJumps cuts the stream where its clock goes back. It returns nil if it never does.
func (s *stream) cutAtJumps(times Vector) []piece {
	var pieces []piece
	for i, t := range times {
		switch last := len(pieces) - 1; {
		case !times.Has(i):
		case last < 0:
			pieces = append(pieces, piece{from: t, to: t})
		case t < pieces[last].to-maxJitter:
			pieces = append(pieces, piece{start: i, from: t, to: t})
		case t > pieces[last].to:
			pieces[last].to = t
		}
	}
	if len(pieces) < 2 {
		return nil
	}
	end := len(s.positions)
	for k, p := range slices.Backward(pieces) {
		pieces[k].stream = new(*s)
		pieces[k].stream.setPositions(s.positions[p.start:end])
		end = p.start
	}
	return pieces
}
