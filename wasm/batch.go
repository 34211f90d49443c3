//go:build js

package main

import "bytes"

// addBatch adds the short logs that lie end to end in the job's blob. Their text stays in memory.
func (w *worker) addBatch(j *job, out *output) error {
	all, err := readAll(newBlobReader(j.blob))
	if err != nil {
		return err
	}
	for i, file := range j.Batch {
		info, err := w.engine.Add(j.ctx, file.Name, bytes.NewReader(all[:file.Size]), file.Reading, nil)
		if err != nil {
			return err
		}
		out.Batch, all = append(out.Batch, info), all[file.Size:]
		w.progress(int64(i), int64(len(j.Batch)))
	}
	out.Held = held(w.engine)
	return nil
}
