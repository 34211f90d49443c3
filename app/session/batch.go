package session

import (
	"tokscope/app/host"
	"tokscope/app/wire"
	"tokscope/internal/model/human"
)

// Short logs are given to the worker in batches, since a round trip and a redraw cost more than reading one.
const (
	minBatch, maxBatch = 8, 500
	maxBatchedSize     = 16 << 10
)

// batchTask returns the task that reads the short logs at the start of sources, or nil if there are too few.
func (s *Session) batchTask(sources []*Source) *task {
	var batch []*Source
	var blobs []host.Blob
	request := wire.Request{Op: wire.AddBatch}
	for _, src := range sources[:min(len(sources), maxBatch)] {
		if src.held || src.unbatched || src.following != nil || src.Size > maxBatchedSize {
			break
		}
		batch, blobs = append(batch, src), append(blobs, src.blob)
		request.Batch = append(request.Batch, wire.BatchedFile{Name: src.Name, Reading: src.Reading, Size: src.Size})
	}
	if len(batch) < minBatch {
		return nil
	}
	t := newTask("Reading "+human.Plural(len(sources), "log"), request, s.host.Files.Join(blobs), func(reply wire.Reply, _ []host.Blob) {
		for i, src := range batch {
			if reply.Failure == "" {
				src.Info, src.applied, src.held = &reply.Batch[i], src.Reading, true
			} else {
				src.unbatched = true // read alone, the one at fault is refused by name
			}
		}
		s.takeHeld(reply)
		s.generation++
	})
	t.batch = batch
	return t
}
