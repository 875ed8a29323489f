package address

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	getter "github.com/hashicorp/go-getter"
	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/vendorize/vendorize/fetch/internal/archive"
)

// isShortForm looks only at the host, so that a mistyped local path is never
// taken for a remote one.
func isShortForm(location string) bool {
	host, _, hasPath := strings.Cut(location, "/")
	if strings.HasPrefix(host, "git@") && strings.Contains(host, ":") || hasPath && strings.HasPrefix(host, "github.com:") {
		return true
	}
	return hasPath && !strings.ContainsAny(host, `@:\`) && (host == "github.com" || host == "gitlab.com" ||
		strings.HasSuffix(host, ".amazonaws.com") || strings.HasSuffix(host, ".googleapis.com"))
}

// expandShortForm is given no query, because go-getter's detectors mangle a
// ref that holds a slash.
func expandShortForm(forced Kind, location string) (Kind, string, error) {
	if rest, ok := strings.CutPrefix(location, "github.com:"); ok {
		location = "github.com/" + rest
	}
	host, _, _ := strings.Cut(location, "/")
	if user, rest, ok := strings.Cut(host, "@"); ok && !strings.Contains(user, ":") && strings.Contains(rest, ":") && (forced == "" || forced == Git) {
		login, repository, _ := strings.Cut(location, ":")
		return Git, "ssh://" + login + "/" + strings.TrimPrefix(repository, "/"), nil
	}
	if !isShortForm(location) {
		return "", "", errors.New("a URL must follow ::, as in git::https://example.com/repo.git or git::file:///srv/repo")
	}
	if parts := strings.Split(location, "/"); forced == "" && host == "github.com" && len(parts) > 4 && isGitHubPage(parts[3], parts[4:]) {
		return "", "https://" + location, nil
	}
	detectors := []getter.Detector{
		new(getter.GitHubDetector), new(getter.GitLabDetector), new(getter.S3Detector), new(getter.GCSDetector),
	}
	root, subdir := getter.SourceDirSubdir(location)
	if host == "github.com" || host == "gitlab.com" {
		root = strings.TrimSuffix(root, "/")
	}
	detected, err := getter.Detect(root, "", detectors)
	if err != nil {
		return "", "", errors.New("incomplete short form; it needs an owner and a repository, or a bucket and a key")
	}
	kind, expanded := cutForcedKind(detected)
	if forced != "" && forced != kind {
		return "", "", errors.New("the prefix before :: names another kind of source than the short form after it")
	}
	if subdir != "" {
		expanded += "//" + subdir
	}
	return kind, expanded, nil
}

// isGitHubPage tells a pasted address from a folder that has the same name as
// one of GitHub's sections.
func isGitHubPage(section string, rest []string) bool {
	switch section {
	case "blob", "raw", "tree":
		return true
	case "releases":
		return rest[0] == "download" || len(rest) > 1 && rest[0] == "latest" && rest[1] == "download"
	case "archive":
		return slices.ContainsFunc(rest, func(part string) bool { return archive.FormatOf(part) != "" })
	}
	return false
}

// isKustomizeSpelling tells a path in a repository from the other things that GitHub serves below one.
func isKustomizeSpelling(a Address, section, tail string) bool {
	if len(a.Query.Without(GitParameters...)) > 0 || isGitHubPage(section, strings.Split(tail, "/")) {
		return false
	}
	served := []string{"releases", "archive", "tarball", "zipball", "files", "assets", "wiki", "pull", "commit", "compare"}
	return len(a.Query.Without("ref", "version")) < len(a.Query) || !slices.Contains(served, section) && !strings.HasPrefix(a.URL.Path, "/user-attachments/")
}

// parseGitHubPage rewrites the address of a web page to that of its content.
func parseGitHubPage(a Address) (page Address, ok bool, err error) {
	if a.URL.Scheme != "https" || a.URL.Host != "github.com" && a.URL.Host != "www.github.com" {
		return Address{}, false, nil
	}
	parts := strings.SplitN(strings.TrimPrefix(a.URL.EscapedPath(), "/"), "/", 4)
	if len(parts) < 2 || parts[0] == "" || parts[1] == "" {
		return Address{}, false, nil
	}
	parts = append(parts, "", "")
	repository, section, tail := parts[0]+"/"+parts[1], parts[2], parts[3]
	origin := url.URL{Scheme: "https", User: a.URL.User, Host: "github.com"}
	clone := origin.String() + "/" + strings.TrimSuffix(repository, ".git") + ".git"
	isFile := section == "blob" || section == "raw"
	switch {
	case section == "":
		page, err = parseURL(Git, clone+"//"+tail+"?"+a.Query.String())
	case !isFile && section != "tree" && isKustomizeSpelling(a, section, tail):
		page, err = parseURL(Git, clone+"//"+unescape(path.Join(section, tail))+"?"+a.Query.String())
	case tail == "" || !isFile && section != "tree":
		return Address{}, false, nil
	case isFile && !slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(tail)):
		origin.Host = "raw.githubusercontent.com"
		page, err = parseURL("", origin.String()+"/"+repository+"/"+tail+"?"+a.Query.Without("raw", "plain").String())
	default:
		// A folder needs a clone, and so does a kustomization, for the files beside it.
		if a.Ref() != "" {
			return Address{}, true, errors.New("the GitHub URL has its branch, tag or commit in its path, and takes no ?ref=")
		}
		if page, err = parseURL(Git, clone); err != nil {
			return Address{}, true, err
		}
		unescaped, _ := url.PathUnescape(tail) // EscapedPath's result always unescapes.
		if page.RefAndPath, err = cleanSubdir(unescaped); err == nil && page.RefAndPath == "" {
			err = errors.New("the GitHub URL names no branch, tag or commit")
		}
		page.location = "https://github.com/" + repository + "/tree"
	}
	return page, true, err
}
