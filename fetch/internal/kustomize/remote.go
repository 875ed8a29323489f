package kustomize

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/vendorize/vendorize/fetch/internal/address"
	"github.com/vendorize/vendorize/fetch/internal/filetree"
)

const (
	maxRemoteDepth      = 10
	maxRemoteReferences = 200
)

// remotePrefix matches every reference that krusty would try to clone.
var remotePrefix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i:git::|https?:|ssh://|file://|github\.com[/:]|[a-z][a-z0-9-]*@)`)
})

func looksRemote(reference string) bool {
	return remotePrefix().MatchString(reference)
}

func isWebURL(reference string) bool {
	scheme, _, found := strings.Cut(reference, ":")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// mountRemote fetches a reference and mounts it below the kustomization, where
// krusty allows files to be. It returns the path to it, and the place inside.
func (s *scanner) mountRemote(ctx context.Context, at place, reference string, as role) (string, place, error) {
	switch {
	case at.remoteDepth == maxRemoteDepth:
		return "", place{}, fmt.Errorf("remote bases form a cycle, or nest past the limit of %d", maxRemoteDepth)
	case len(s.remote) == maxRemoteReferences:
		return "", place{}, fmt.Errorf("more remote bases and files than the limit of %d", maxRemoteReferences)
	}
	var firstErr error
	for _, spelling := range spellings(reference, as) {
		a, err := address.Parse(spelling)
		if err != nil {
			return "", place{}, err
		}
		if a.URL.Scheme == "file" && !at.local {
			return "", place{}, filetree.ErrOutside
		}
		a.Vendored = true
		fetched, start, err := s.open(ctx, a)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		s.remote = append(s.remote, a.String())
		mountPoint := fmt.Sprintf(".remote-%d", len(s.remote))
		root := path.Join(at.folder, mountPoint)
		s.files.mounts[root] = fetched
		return path.Join(mountPoint, start), place{root: root, remoteDepth: at.remoteDepth + 1, pluginUser: at.pluginUser}, nil
	}
	return "", place{}, firstErr
}

// spellings translates kustomize's spelling of a reference into the source
// addresses that it may mean, the likeliest first.
func spellings(reference string, as role) []string {
	if !isWebURL(reference) {
		return []string{gitSpelling(reference)}
	}
	location, query, _ := strings.Cut(reference, "?")
	_, hostAndPath, _ := strings.Cut(location, "://")
	host, _, _ := strings.Cut(hostAndPath, "/")
	_, _, marked := address.CutRepository(hostAndPath)
	values, _ := url.ParseQuery(query) // What it could parse is enough.
	switch {
	case !as.mayBeFolder() || filetree.IsManifest(location) || strings.Contains(location, "/releases/") || strings.Contains(location, "/raw/"):
		return []string{reference}
	case marked || values.Has("ref") || host == "github.com" || host == "gitlab.com" || host == "bitbucket.org":
		return []string{gitSpelling(reference)}
	}
	return []string{reference, gitSpelling(reference)}
}

func gitSpelling(reference string) string {
	if len(reference) > len("git::") && strings.EqualFold(reference[:len("git::")], "git::") {
		reference = reference[len("git::"):]
	}
	location, query, _ := strings.Cut(reference, "?")
	scheme, rest, hasScheme := strings.Cut(location, "://")
	if !hasScheme {
		scheme, rest = "https", location
		if first, _, _ := strings.Cut(location, "/"); strings.Contains(first, "@") {
			scheme = "ssh"
		}
	}
	// In the style of scp a colon ends the host. ssh://git@github.com:org/repo is in use too.
	if host, after, ok := strings.Cut(rest, ":"); ok && !strings.Contains(host, "/") && (!hasScheme || scheme == "ssh" && strings.HasSuffix(host, "github.com")) {
		rest = host + "/" + strings.TrimPrefix(after, "/")
	}
	repository, subdir, marked := address.CutRepository(rest)
	if parts := strings.SplitN(rest, "/", 4); !marked && scheme != "file" && len(parts) == 4 {
		repository, subdir = path.Join(parts[:3]...), parts[3]
	}
	spelling := "git::" + scheme + "://" + repository + "//" + subdir
	parameters := address.Query(strings.Split(query, "&"))
	// An empty ref is passed on too, so that it is refused.
	if len(parameters.Without("ref", "version")) < len(parameters) {
		ref := cmp.Or(parameters.Get("ref"), parameters.Get("version"))
		spelling += "?ref=" + strings.ReplaceAll(url.PathEscape(ref), "%2F", "/")
	}
	return spelling
}
