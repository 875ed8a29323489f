package fetch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-cleanhttp"
	"github.com/hashicorp/go-retryablehttp"

	"github.com/vendorize/vendorize/fetch/internal/archive"
	"github.com/vendorize/vendorize/fetch/internal/limit"
)

const (
	retries       = 3
	maxBackoff    = 20 * time.Second
	headerTimeout = 30 * time.Second
	maxRedirects  = 10
)

var errRedirect = errors.New("refused a redirect")

// getHTTP saves the body at u as target. It stands in for go-getter's HTTP
// getter, which neither retries nor reports a body cut off at its limit.
func (r *run) getHTTP(ctx context.Context, u url.URL, target string, vendored bool) error {
	if r.Offline {
		return errors.New("a list of checksums cannot be fetched offline")
	}
	header := http.Header{}
	if archive.FormatOf(u.Path) != "" {
		// Some servers label a .gz as gzip-encoded, and net/http would then unpack it.
		header.Set("Accept-Encoding", "identity")
	}
	_, err := r.receive(ctx, netrcTransport{r.sharedTransport(), vendored}, u, header, target)
	return err
}

// receive saves the body at u as target, and returns the response's header.
func (r *run) receive(ctx context.Context, transport http.RoundTripper, u url.URL, header http.Header, target string) (http.Header, error) {
	u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20")
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	maps.Copy(request.Header, header)
	request.Header.Set("User-Agent", "vendorize")
	// Reading the body in the handler lets a cut connection be retried.
	request.SetResponseHandler(func(response *http.Response) error {
		switch {
		case response.StatusCode != http.StatusOK:
			return nil
		case response.ContentLength > int64(r.budget.Max):
			return r.budget.Max.Exceeded("the download")
		}
		if err := r.save(response.Body, target, "the download"); err != nil {
			return fmt.Errorf("incomplete download: %w", err)
		}
		return nil
	})
	response, err := r.httpClient(transport).Do(request)
	if response != nil {
		_ = response.Body.Close()
	}
	if err != nil {
		return nil, withoutURL(err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, statusError(response.StatusCode)
	}
	return response.Header, nil
}

// statusError has the code alone, since a server's own words may echo credentials.
type statusError int

func (e statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", int(e), http.StatusText(int(e)))
}

func (r *run) sharedTransport() *http.Transport {
	r.transportOnce.Do(func() {
		r.transport = cleanhttp.DefaultPooledTransport()
		r.transport.ResponseHeaderTimeout = headerTimeout
	})
	return r.transport
}

func (r *run) httpClient(transport http.RoundTripper) *retryablehttp.Client {
	return &retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: transport, CheckRedirect: checkRedirect},
		RetryMax:     retries,
		RetryWaitMin: r.firstBackoff,
		RetryWaitMax: maxBackoff,
		CheckRetry:   checkRetry,
		Backoff: func(shortest, longest time.Duration, attempt int, response *http.Response) time.Duration {
			// The default obeys any Retry-After, however long.
			return min(longest, retryablehttp.DefaultBackoff(shortest, longest, attempt, response))
		},
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
}

func checkRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if errors.Is(err, limit.ErrSize) || errors.Is(err, errRedirect) {
		return false, err
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

func checkRedirect(request *http.Request, via []*http.Request) error {
	// The Referer would hand the query's credentials to the next host.
	request.Header.Del("Referer")
	switch {
	case len(via) > maxRedirects:
		return fmt.Errorf("%w after %d others", errRedirect, maxRedirects)
	case request.URL.Scheme != "https" && (request.URL.Scheme != "http" || via[len(via)-1].URL.Scheme == "https"):
		return fmt.Errorf("%w from %s to %s", errRedirect, via[len(via)-1].URL.Scheme, request.URL.Scheme)
	}
	return nil
}

func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}
