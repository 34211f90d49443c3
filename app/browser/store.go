//go:build js

package browser

import (
	"errors"
	"syscall/js"

	"tokscope/app/host"
)

const storeName = "work"

// store is IndexedDB, with Web Locks to say which tab has what open.
type store struct{}

func (store) Load() (map[string]host.Record, error) {
	var keys, values js.Value
	err := transact("readonly", func(objects js.Value) {
		keys = objects.Call("getAllKeys")
		values = objects.Call("getAll")
	})
	if err != nil {
		return nil, err
	}
	records := map[string]host.Record{}
	for i := range keys.Get("result").Length() {
		key, value := keys.Get("result").Index(i), values.Get("result").Index(i)
		records[key.String()] = host.Record{Text: value.Get("text").String(), Blobs: blobsOf(value.Get("blobs"))}
	}
	return records, nil
}

func (store) Write(put map[string]host.Record, remove []string) error {
	return transact("readwrite", func(objects js.Value) {
		for _, key := range remove {
			objects.Call("delete", key)
		}
		for key, r := range put {
			blobs := make([]any, len(r.Blobs))
			for i, b := range r.Blobs {
				blobs[i] = b.(Blob).Value
			}
			objects.Call("put", map[string]any{"text": r.Text, "blobs": blobs}, key)
		}
	})
}

func (store) Lock(work string) { glue().Get("locks").Call("hold", work) }

func (store) Locked() (names []string) {
	held, err := await(glue().Get("locks").Call("heldByOthers"))
	if err != nil {
		return nil // this page may not use locks
	}
	for i := range held.Length() {
		names = append(names, held.Index(i).String())
	}
	return names
}

// transact waits until what use asks of the object store has been done.
func transact(mode string, use func(objects js.Value)) error {
	db, err := openDatabase()
	if err != nil {
		return err
	}
	defer db.Call("close")
	var transaction js.Value
	err = Try(func() {
		transaction = db.Call("transaction", storeName, mode)
		use(transaction.Call("objectStore", storeName))
	})
	if err != nil {
		return err
	}
	err = outcome(transaction, "complete")
	if err != nil {
		// Where WebKit cannot store a blob, as in a private window, it may leave the transaction open for ever.
		_ = Try(func() { transaction.Call("abort") })
	}
	return err
}

func openDatabase() (js.Value, error) {
	var request js.Value
	err := Try(func() {
		if factory := global("indexedDB"); factory.Truthy() {
			request = factory.Call("open", siteName(), 1)
		}
	})
	if err != nil {
		return request, err
	}
	if !request.Truthy() {
		return request, errors.New("it has no IndexedDB")
	}
	defer Listen(request, "upgradeneeded", func(js.Value) { request.Get("result").Call("createObjectStore", storeName) })()
	if err := outcome(request, "success"); err != nil {
		return request, err
	}
	return request.Get("result"), nil
}

// outcome waits until a request or a transaction fails, or has the event of its success.
func outcome(target js.Value, success string) error {
	result := make(chan error, 1)
	end := func(err error) {
		select {
		case result <- err:
		default: // the first event decides
		}
	}
	failed := func(event js.Value) { end(errorOf(event.Get("target").Get("error"))) }
	defer Listen(target, success, func(js.Value) { end(nil) })()
	defer Listen(target, "error", failed)()
	defer Listen(target, "abort", failed)()
	return <-result
}
