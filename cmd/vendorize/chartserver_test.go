package main

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"net/http/httptest"
	"strings"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/vendorize/vendorize/internal/support/testkit/chartserver"
)

type chartServer struct{}

// serveCharts is "serve-charts PASSWORD", which starts a chart repository and a registry on loopback at $CHARTS.
func serveCharts(ts *testscript.TestScript, _ bool, args []string) {
	charts := ts.Value(chartServer{}).(*chartserver.Server)
	charts.Password, charts.Bearer = args[0], true
	server := httptest.NewServer(charts)
	ts.Defer(server.Close)
	ts.Setenv("CHARTS", server.Listener.Addr().String())
}

// publish is "publish NAME VERSION FILE", which serves a chart that has FILE as its template.
func publish(ts *testscript.TestScript, _ bool, args []string) {
	name, version := args[0], args[1]
	var archive strings.Builder
	compressed := gzip.NewWriter(&archive)
	entries := tar.NewWriter(compressed)
	ts.Check(entries.AddFS(fstest.MapFS{
		name + "/Chart.yaml":       {Data: []byte("apiVersion: v2\nname: " + name + "\nversion: " + version + "\n")},
		name + "/templates/a.yaml": {Data: []byte(ts.ReadFile(args[2]))},
	}))
	ts.Check(errors.Join(entries.Close(), compressed.Close()))
	ts.Value(chartServer{}).(*chartserver.Server).Publish(name, version, archive.String())
}
