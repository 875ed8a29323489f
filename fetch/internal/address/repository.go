package address

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/fetch/internal/filetree"
)

var errFragment = errors.New("a git URL takes its branch, tag or commit as ?ref=, and not after #")

// Ref returns a git address's branch, tag or commit, which kustomize also calls its version.
func (a Address) Ref() string { return cmp.Or(a.Query.Get("ref"), a.Query.Get("version")) }

// checkChoices refuses what looks like the choice of a version or a checksum, and would have no effect.
func (a Address) checkChoices(fragment string) error {
	if a.Kind == Git && fragment != "" {
		return errFragment
	}
	var refs []string
	for _, parameter := range a.Query {
		name, value, _ := strings.Cut(parameter, "=")
		isRef := a.Kind == Git && (name == "ref" || name == "version")
		if value == "" && (isRef || name == "checksum" || a.Kind == S3 && name == "version") {
			return errors.New("?" + name + "= is empty; give it a value, or leave it out")
		}
		if isRef {
			refs = append(refs, value)
		}
	}
	if len(slices.Compact(refs)) > 1 {
		return errors.New("the URL names more than one branch, tag or commit")
	}
	return nil
}

// CutRepository splits at one of the marks by which kustomize knows the end of a repository's path.
func CutRepository(hostAndPath string) (repository, subdir string, marked bool) {
	if before, after, ok := strings.Cut(hostAndPath, "/_git/"); ok {
		name, subdir, _ := strings.Cut(after, "/")
		return before + "/_git/" + name, subdir, true
	}
	if repository, subdir, ok := strings.Cut(hostAndPath, "//"); ok {
		return repository, subdir, true
	}
	if before, subdir, ok := strings.Cut(hostAndPath+"/", ".git/"); ok {
		return before + ".git", subdir, true
	}
	return hostAndPath, "", false
}

// AsRepository reads an address as kustomize does: without a mark, the repository is an owner and a name, and the rest is a path in it.
func (a Address) AsRepository() (Address, error) {
	repository, subdir, marked := CutRepository(a.URL.EscapedPath())
	if parts := strings.SplitN(repository, "/", 4); !marked && len(parts) == 4 {
		repository, subdir = strings.Join(parts[:3], "/"), parts[3]
	}
	origin := a.URL
	origin.Path, origin.RawPath = "", ""
	split, err := parseURL(Git, origin.String()+repository+"//"+unescape(subdir)+"?"+a.Query.String())
	split.Vendored = a.Vendored
	return split, err
}

// MayBeRepository reports whether an HTTP address could also be kustomize's spelling of a repository.
func (a Address) MayBeRepository() bool {
	return a.Kind == HTTP && a.Format == "" && a.Query.Get("ref") != "" && len(a.Query.Without(GitParameters...)) == 0
}

// GitParameters are all that a git URL takes.
var GitParameters = []string{"", "ref", "version", "depth", "sshkey", "timeout", "submodules"}

// hidesRepository reports whether an address with no // surely goes on past the end of a repository.
func (a Address) hidesRepository() bool {
	path := strings.Trim(a.URL.Path, "/")
	if a.Kind == Git {
		_, subdir, _ := CutRepository(path)
		return a.URL.Scheme != "file" && !strings.HasSuffix(path, ".git") && (subdir != "" || a.URL.Host == "github.com" && strings.Count(path, "/") > 1)
	}
	_, _, marked := CutRepository(path)
	knownHost := a.URL.Host == "gitlab.com" || a.URL.Host == "bitbucket.org"
	isPage := strings.HasPrefix(path, "api/") || slices.ContainsFunc([]string{"/-/", "/raw/", "/downloads/"}, func(s string) bool { return strings.Contains(path, s) })
	return a.MayBeRepository() && !isPage && (knownHost || marked && !filetree.IsManifest(path))
}
