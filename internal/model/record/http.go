package record

// Fields of a request that came over HTTP, to an engine or to any other server.
var (
	// HTTPStatus is the status that the request was answered with.
	HTTPStatus = define("http_status", "HTTP status", Plain, Neutral)
	// Client is the address that the request came from, without its port.
	Client = define("client", "Client", Words, Neutral)
	// Route is the request's path without its query, and with ids replaced, as in /api/users/:id.
	Route = define("route", "Route", Words, Neutral)
)

// OldText and NewText are the words around the place where a request's prompt departs from the
// one that the server held, with " | " at that place. They are conversation.
var (
	OldText = define("old_text", "Text held", Words, Neutral)
	NewText = define("new_text", "Text sent", Words, Neutral)
)
