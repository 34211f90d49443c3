//go:build js

package browser

import (
	"errors"
	"strings"
	"sync"
	"syscall/js"
)

const storeName = "work"

// storage keeps the changes in the order that they were asked for.
var storage sync.Mutex

// A Record is text with blobs, as IndexedDB keeps it. The zero Record is one that is not there.
type Record struct {
	Text  string
	Blobs []Blob
}

// Load waits for the records with those keys.
func Load(keys ...string) ([]Record, error) {
	requests := make([]js.Value, len(keys))
	err := transact("readonly", func(objects js.Value) {
		for i, key := range keys {
			requests[i] = objects.Call("get", key)
		}
	})
	if err != nil {
		return nil, err
	}
	records := make([]Record, len(keys))
	for i, request := range requests {
		if stored := request.Get("result"); stored.Truthy() {
			records[i] = Record{stored.Get("text").String(), Blobs(stored.Get("blobs"))}
		}
	}
	return records, nil
}

// Save waits until all the records are kept, or none is.
func Save(records map[string]Record) error {
	return transact("readwrite", func(objects js.Value) {
		for key, r := range records {
			objects.Call("put", map[string]any{"text": r.Text, "blobs": Array(r.Blobs)}, key)
		}
	})
}

// Erase waits until every record is gone.
func Erase() error {
	return transact("readwrite", func(objects js.Value) { objects.Call("clear") })
}

// transact waits until what use asks of the object store has been done.
func transact(mode string, use func(objects js.Value)) error {
	storage.Lock()
	defer storage.Unlock()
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
	return outcome(transaction, "complete", "abort")
}

// openDatabase opens that of this copy of the site; an origin may have several.
func openDatabase() (js.Value, error) {
	name := "tokscope " + strings.TrimSuffix(location().Get("pathname").String(), "index.html")
	var request js.Value
	err := Try(func() {
		// Where storage is blocked even the look-up may throw, and only a call's exception can be caught.
		if factory := js.Global().Get("Reflect").Call("get", js.Global(), "indexedDB"); factory.Truthy() {
			request = factory.Call("open", name, 1)
		}
	})
	if err != nil {
		return request, err
	}
	if !request.Truthy() {
		return request, errors.New("it has no IndexedDB")
	}
	defer Listen(request, "upgradeneeded", func(js.Value) { request.Get("result").Call("createObjectStore", storeName) })()
	if err := outcome(request, "success", "error"); err != nil {
		return request, err
	}
	return request.Get("result"), nil
}

// outcome waits for one of two events on a request or a transaction.
func outcome(target js.Value, success, failure string) error {
	result := make(chan error, 2)
	defer Listen(target, success, func(js.Value) { result <- nil })()
	defer Listen(target, failure, func(js.Value) { result <- errorOf(target.Get("error")) })()
	return <-result
}
