package stack

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
)

// dialer connects to a host and a port.
type dialer func(address string) (net.Conn, error)

// serveTunnels answers CONNECT requests until the listener is closed.
func serveTunnels(listener net.Listener, dial dialer) {
	forward(listener, func(client net.Conn) (net.Conn, error) {
		// A client sends no more until it has the answer, so the buffer takes nothing of the stream.
		request, err := http.ReadRequest(bufio.NewReader(client))
		if err != nil {
			return nil, err
		}
		target, err := dial(request.RequestURI)
		if err == nil {
			_, _ = io.WriteString(client, established) // a client that is gone ends the copying
		}
		return target, err
	})
}

const established = "HTTP/1.1 200 OK\r\n\r\n"

// dialThrough connects by way of the tunnels at a socket file.
func dialThrough(socket, address string) (net.Conn, error) {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return nil, err
	}
	if _, err = fmt.Fprintf(conn, "CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\n\r\n", address); err == nil {
		_, err = io.ReadFull(conn, make([]byte, len(established)))
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// forward joins each connection to the one that connect gives for it, until the listener is closed.
func forward(listener net.Listener, connect func(client net.Conn) (net.Conn, error)) {
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			target, err := connect(client)
			if err != nil {
				_ = client.Close()
				return
			}
			go pipe(target, client)
			pipe(client, target)
		}()
	}
}
