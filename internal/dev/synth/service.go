package synth

import "fmt"

// serviceLine writes a line of an ordinary service, which has nothing to do with models.
func serviceLine(w *writer) {
	w.seconds += w.rng.ExpFloat64() / 20
	log := func(level, logger, format string, args ...any) {
		w.line("%s %-5s [worker-%d] shop.%s - %s", w.now().Format("2006-01-02 15:04:05,000"), level, w.rng.IntN(16), logger, fmt.Sprintf(format, args...))
	}
	order, address := w.rng.IntN(1e7), fmt.Sprintf("192.0.2.%d:%d", w.rng.IntN(250), 30000+w.rng.IntN(9999))
	switch n := w.rng.IntN(1000); {
	case n < 400:
		log("INFO", "http.Router", "Served /orders/%d to %s in %d ms with status %d", order, address, int(w.noisy(40)), pick(w, 200, 200, 304))
	case n < 650:
		log("INFO", "store.Ledger", "Committed batch %d of %d rows to segment /var/data/seg-%04d.db", order, w.rng.IntN(900), w.rng.IntN(5000))
	case n < 850:
		log("DEBUG", "cache.Shelf", "Looked up item %08x on the %s shelf and found %d entries", w.rng.Uint32(), pick(w, "hot", "warm", "cold"), w.rng.IntN(40))
	case n < 980:
		log("INFO", "mail.Outbox", "Queued receipt for order %d, %d messages are now waiting to be sent", order, w.rng.IntN(60))
	case n < 998:
		log("WARN", "pay.Gateway", "No answer from %s after %d ms, trying again (attempt %d of 5)", address, int(w.noisy(2000)), 1+w.rng.IntN(4))
	default:
		log("ERROR", "pay.Gateway", "Payment for order %d failed", order)
		w.line("java.net.SocketTimeoutException: Read timed out\n\tat shop.pay.Gateway.charge(Gateway.java:88)\n\tat shop.http.Router.route(Router.java:41)")
	}
}
