package oci

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"

	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/vendorize/vendorize/fetch/internal/helm"
)

// Transport answers a registry's demands for a login. It serves one request at a time.
type Transport struct {
	client auth.Client
	// first wins over Helm's and Docker's logins, and last is used if they have none.
	first, last auth.Credential
	plain       bool
	// Unreadable is set if the stored login could not be had. A public artifact needs none, so that is no error yet.
	Unreadable error
}

// NewTransport returns a transport that sends its requests with client.
func NewTransport(client *http.Client, first, last auth.Credential) *Transport {
	t := &Transport{first: first, last: last}
	t.client = auth.Client{Client: client, Cache: auth.NewCache(), Credential: t.credential, Header: http.Header{"User-Agent": {"vendorize"}}}
	return t
}

// RoundTrip gives a refused login as a bare status, since the server's own words may echo credentials.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Del("User-Agent") // The client adds its own, also when it asks for a token.
	if t.plain {
		request.URL.Scheme = "http"
	}
	response, err := t.client.Do(request)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	if !t.plain && (notTLS || errors.Is(err, http.ErrSchemeMismatch)) && isLoopback(request.URL.Hostname()) {
		t.plain = true
		return t.RoundTrip(request)
	}
	if refusal, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		return &http.Response{StatusCode: refusal.StatusCode, Body: http.NoBody, Request: request}, nil
	}
	if errors.Is(err, auth.ErrBasicCredentialNotFound) {
		return &http.Response{StatusCode: http.StatusUnauthorized, Body: http.NoBody, Request: request}, nil
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err // The caller tells by the cause whether to retry.
	}
	return response, err
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

func (t *Transport) credential(ctx context.Context, host string) (auth.Credential, error) {
	if t.first.Password != "" {
		return t.first, nil
	}
	options := credentials.StoreOptions{DetectDefaultNativeStore: true}
	for _, owner := range []string{"Helm", "Docker"} {
		var store credentials.Store
		var err error
		if owner == "Helm" {
			store, err = credentials.NewStore(helm.RegistryConfig(), options)
		} else {
			store, err = credentials.NewStoreFromDocker(options)
		}
		var found auth.Credential
		if err == nil {
			found, err = credentials.Credential(store)(ctx, host)
		}
		if err != nil { // Its text may quote the login.
			t.Unreadable = fmt.Errorf("%s's file of logins is not valid, or its credential helper failed", owner)
		} else if found != auth.EmptyCredential {
			return found, nil
		}
	}
	return t.last, nil
}
