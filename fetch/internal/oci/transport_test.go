package oci

import (
	"net/http"
	"slices"
	"testing"

	"oras.land/oras-go/v2/registry/remote/auth"
)

// plainServer stands in for a server without TLS, and makes no connection.
type plainServer struct{ schemes []string }

func (s *plainServer) RoundTrip(request *http.Request) (*http.Response, error) {
	if s.schemes = append(s.schemes, request.URL.Scheme); request.URL.Scheme == "https" {
		return nil, http.ErrSchemeMismatch
	}
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

func TestPlainHTTPIsOnlyForLoopback(t *testing.T) {
	for host, want := range map[string]bool{"localhost:5000": true, "127.0.0.1": true, "[::1]:5000": true, "example.com": false, "localhost.example.com": false} {
		server := new(plainServer)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+host+"/v2/", nil)
		if err != nil {
			t.Fatal(err)
		}
		if response, err := NewTransport(&http.Client{Transport: server}, auth.Credential{}, auth.Credential{}).RoundTrip(request); err == nil {
			_ = response.Body.Close()
		}
		if slices.Contains(server.schemes, "http") != want {
			t.Errorf("%s was asked over %v", host, server.schemes)
		}
	}
}
