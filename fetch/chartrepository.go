package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/vendorize/vendorize/fetch/internal/address"
	"github.com/vendorize/vendorize/fetch/internal/chart"
	"github.com/vendorize/vendorize/fetch/internal/helm"
)

// openHelm downloads the pinned version of a chart in a repository, or else the one that the address selects.
func (r *run) openHelm(ctx context.Context, work *workspace, a address.Address, pin Pin) (opened, error) {
	base := *a.URL.ResolveReference(&url.URL{Path: "."})
	base.User, base.RawQuery = nil, a.Query.Without("version", "").String()
	transport, err := r.repositoryTransport(work, a, base)
	if err != nil {
		return opened{}, err
	}
	server := remoteFiles{r, work, a, transport}
	release, err := r.findRelease(ctx, server, base, pin.Version)
	if err != nil {
		return opened{}, err
	}
	location, err := url.Parse(release.URLs[0])
	switch {
	case err != nil:
		return opened{}, fmt.Errorf("the index has no valid URL for version %s", release.Version)
	case location.Scheme == "oci":
		return r.openMoved(ctx, work, a, release, pin)
	case !location.IsAbs():
		if location = base.ResolveReference(location); location.RawQuery == "" && helm.SameOrigin(location, &base) {
			location.RawQuery = base.RawQuery
		}
	case location.Scheme != "http" && location.Scheme != "https":
		return opened{}, fmt.Errorf("the index's URL for version %s is not an HTTP or OCI URL", release.Version)
	}
	file, _, err := server.get(ctx, *location, http.Header{"Accept-Encoding": {"identity"}})
	if err == nil && release.Digest != "" {
		err = verify(file, digestPrefix+strings.TrimPrefix(strings.ToLower(release.Digest), digestPrefix), "the repository's index")
	}
	if err != nil {
		return opened{}, fmt.Errorf("version %s: %w", release.Version, err)
	}
	o, err := r.openPackage(ctx, work, a, file)
	o.version = release.Version
	return o, err
}

// openMoved follows an index whose charts have moved to a registry.
func (r *run) openMoved(ctx context.Context, work *workspace, a address.Address, release helm.Release, pin Pin) (opened, error) {
	moved, err := address.Parse(release.URLs[0])
	if err != nil {
		return opened{}, fmt.Errorf("the index's URL for version %s: %w", release.Version, err)
	}
	moved.Subdir, moved.Vendored, moved.Version = a.Subdir, true, cmp.Or(moved.Version, release.Version)
	o, err := r.openOCI(ctx, work, moved, pin)
	if err != nil {
		return opened{}, fmt.Errorf("%s: %w", moved, redact(moved, err))
	}
	o.version = release.Version
	return o, nil
}

func (r *run) findRelease(ctx context.Context, server remoteFiles, base url.URL, pinned string) (helm.Release, error) {
	// An index can have tens of megabytes, and a chart's dependencies often share one.
	shared, _ := r.indexes.LoadOrStore(server.source.URL.User.String()+"@"+base.String(), sync.OnceValues(func() ([]byte, error) {
		file, _, err := server.get(ctx, *base.JoinPath("index.yaml"), nil)
		if err != nil {
			return nil, err
		}
		return os.ReadFile(file)
	}))
	index, err := shared.(func() ([]byte, error))()
	if isRefusal(err) {
		return helm.Release{}, fmt.Errorf("index.yaml: %w; give Helm a valid login with `helm repo add`", err)
	} else if err != nil {
		return helm.Release{}, fmt.Errorf("index.yaml: %w", err)
	}
	releases, err := helm.Releases(index, server.source.Base())
	if err != nil {
		return helm.Release{}, err
	}
	versions := make([]string, len(releases))
	for i, release := range releases {
		versions[i] = release.Version
	}
	version, err := selectVersion(versions, server.source.Version, pinned)
	if err != nil {
		return helm.Release{}, err
	}
	return releases[slices.Index(versions, version)], nil
}

func selectVersion(versions []string, wanted, pinned string) (string, error) {
	version, err := chart.Select(versions, cmp.Or(pinned, wanted))
	if pinned != "" && errors.Is(err, chart.ErrNoVersion) {
		err = fmt.Errorf("%w: version %s is gone", ErrChanged, pinned)
	}
	return version, err
}

// repositoryTransport applies what Helm knows of the repository at base. A login in the address wins over Helm's.
func (r *run) repositoryTransport(work *workspace, a address.Address, base url.URL) (http.RoundTripper, error) {
	settings, err := helm.At(base)
	if err != nil {
		return nil, err
	}
	if password, _ := a.URL.User.Password(); password != "" || a.URL.User != nil && a.URL.User.Username() != settings.Username {
		settings.Username, settings.Password = a.URL.User.Username(), password
	}
	transport := r.sharedTransport()
	config, err := settings.TLS()
	if config != nil {
		transport = transport.Clone()
		transport.TLSClientConfig = config
		work.cleanups = append(work.cleanups, func() error { transport.CloseIdleConnections(); return nil })
	}
	return repositoryLogin{transport, base, settings, a.Vendored}, err
}

// repositoryLogin sends a repository's password to its own host. Only pass_credentials_all
// sends it to another that the index names, and then not after a redirect or with less encryption.
type repositoryLogin struct {
	next     http.RoundTripper
	base     url.URL
	settings helm.Repository
	vendored bool
}

func (t repositoryLogin) RoundTrip(request *http.Request) (*http.Response, error) {
	own := helm.SameOrigin(request.URL, &t.base)
	passed := t.settings.PassCredentialsAll && request.Response == nil && (request.URL.Scheme == "https" || t.base.Scheme == "http")
	if (own || passed) && t.settings.Username != "" && request.Header.Get("Authorization") == "" {
		request = request.Clone(request.Context())
		request.SetBasicAuth(t.settings.Username, t.settings.Password)
	}
	return netrcTransport{t.next, t.vendored || !own}.RoundTrip(request)
}
