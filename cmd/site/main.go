// Site builds the tokscope site, and serves it for development. Run it from inside the module.
//
//	site build [DIR]   write the site and the one-file app to DIR (default dist)
//	site serve [DIR]   build, then serve on 127.0.0.1:$PORT (default 8000)
package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "site:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	if len(args) == 0 || len(args) > 2 || args[0] != "build" && args[0] != "serve" {
		return errors.New("usage: site build|serve [DIR]")
	}
	dir := "dist"
	if len(args) == 2 {
		dir = args[1]
	}
	if err := build(dir); err != nil {
		return err
	}
	if args[0] == "serve" {
		return serve(dir, cmp.Or(os.Getenv("PORT"), "8000"))
	}
	return nil
}

func serve(dir, port string) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", port))
	if err != nil {
		return fmt.Errorf("%w; set PORT to use another port", err)
	}
	fmt.Printf("tokscope is at http://%s/\n", listener.Addr())
	server := http.Server{Handler: http.FileServer(http.Dir(dir)), ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}
