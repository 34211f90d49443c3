//go:build !js

package browsertest

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A command is one of WebDriver's, by its name in Firefox's Marionette and its path over HTTP.
type command struct{ name, path string }

var (
	navigate = command{"WebDriver:Navigate", "/url"}
	execute  = command{"WebDriver:ExecuteScript", "/execute/sync"}
	perform  = command{"WebDriver:PerformActions", "/actions"}
)

// A driver sends a command to a browser, and returns the JSON of its value.
type driver func(c command, parameters any) (json.RawMessage, error)

// program returns the first of the names that is on the PATH. Without one the test is skipped, or under CI fails.
func program(t *testing.T, debianPackage string, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s must be installed in CI", debianPackage)
	}
	t.Skipf("*** SKIPPED: %s is not on the PATH. On Debian, install %s ***", names[0], debianPackage)
	return ""
}

// start runs a program, with a home of its own, until the test ends. It returns the program's output.
func start(t *testing.T, env []string, path string, args ...string) io.Reader {
	t.Helper()
	ctx, stop := context.WithCancel(context.Background()) // t.Context would end before the session is closed
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = append(cmd.Environ(), "HOME="+scratch(t))
	cmd.Env = append(cmd.Env, env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	t.Cleanup(func() {
		stop()
		_ = cmd.Wait() // it ends by the signal
	})
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// scratch is t.TempDir for a browser, whose helpers may still be writing as it is removed.
func scratch(t *testing.T) string {
	dir, err := os.MkdirTemp("", "tokscope-browser")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// retry calls try until it succeeds.
func retry(t *testing.T, try func() error) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		err := try()
		if err == nil {
			return
		}
		if time.Since(start) > patience {
			t.Fatal(err)
		}
	}
}

// webKit starts WebKitGTK's browser on a virtual display.
func webKit(t *testing.T) driver {
	server, xvfb := program(t, "webkit2gtk-driver", "WebKitWebDriver"), program(t, "xvfb", "Xvfb")
	var display int
	if _, err := fmt.Fscan(start(t, nil, xvfb, "-displayfd", "1", "-screen", "0", "1280x1000x24"), &display); err != nil {
		t.Fatal(err)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := free.Addr().(*net.TCPAddr).Port
	_ = free.Close() // it was opened only to find a port
	start(t, []string{fmt.Sprint("DISPLAY=:", display)}, server, fmt.Sprint("--port=", port))

	address := fmt.Sprintf("http://127.0.0.1:%d/session", port)
	var session struct{ SessionID string }
	retry(t, func() error {
		value, err := request(http.MethodPost, address, map[string]any{"capabilities": struct{}{}})
		if err != nil {
			return err
		}
		return json.Unmarshal(value, &session)
	})
	address += "/" + session.SessionID
	t.Cleanup(func() { _, _ = request(http.MethodDelete, address, struct{}{}) })
	return func(c command, parameters any) (json.RawMessage, error) {
		return request(http.MethodPost, address+c.path, parameters)
	}
}

func request(method, address string, parameters any) (json.RawMessage, error) {
	body, _ := json.Marshal(parameters) // plain data
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	r, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	var reply struct{ Value json.RawMessage }
	err = json.NewDecoder(response.Body).Decode(&reply)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, reply.Value)
	}
	return reply.Value, err
}

// firefox starts a headless Firefox. Debian has no geckodriver, so this speaks Marionette, which
// is WebDriver's commands as "LENGTH:JSON" over a socket.
func firefox(t *testing.T) driver {
	path, profile := program(t, "firefox-esr", "firefox-esr", "firefox"), scratch(t)
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(`user_pref("marionette.port", 0);`), 0o600); err != nil {
		t.Fatal(err)
	}
	go func(out io.Reader) { _, _ = io.Copy(io.Discard, out) }(start(t, nil, path, "--headless", "--marionette", "--no-remote", "--profile", profile))
	var socket net.Conn
	retry(t, func() error {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if err == nil {
			socket, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return err
	})
	t.Cleanup(func() { _ = socket.Close() })
	in := bufio.NewReader(socket)
	receive := func() ([]byte, error) {
		var length int
		if _, err := fmt.Fscanf(in, "%d:", &length); err != nil {
			return nil, err
		}
		message := make([]byte, length)
		_, err := io.ReadFull(in, message)
		return message, err
	}
	send := func(c command, parameters any) (json.RawMessage, error) {
		_ = socket.SetDeadline(time.Now().Add(patience))            // it fails only with the write below
		message, _ := json.Marshal([]any{0, 1, c.name, parameters}) // plain data
		if _, err := fmt.Fprintf(socket, "%d:%s", len(message), message); err != nil {
			return nil, err
		}
		message, err := receive()
		if err != nil {
			return nil, err
		}
		var failure any
		var result struct{ Value json.RawMessage }
		err = json.Unmarshal(message, &[]any{nil, nil, &failure, &result})
		if failure != nil {
			err = fmt.Errorf("%s: %v", c.name, failure)
		}
		return result.Value, err
	}
	if _, err := receive(); err != nil { // its greeting
		t.Fatal(err)
	}
	if _, err := send(command{name: "WebDriver:NewSession"}, struct{}{}); err != nil {
		t.Fatal(err)
	}
	return send
}
