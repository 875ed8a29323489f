// Package address parses source addresses, and spells them without their
// credentials. It touches neither the disk nor the network.
package address

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	getter "github.com/hashicorp/go-getter"

	"github.com/vendorize/vendorize/fetch/internal/archive"
	"github.com/vendorize/vendorize/fetch/internal/filetree"
)

// Kind is the way in which a source is reached. Its value is the prefix that
// forces it, as in "git::".
type Kind string

// The kinds of source.
const (
	Local Kind = "file"
	HTTP  Kind = "http"
	Git   Kind = "git"
	S3    Kind = "s3"
	GCS   Kind = "gcs"
	Helm  Kind = "helm"
	OCI   Kind = "oci"
)

// Address is a parsed source address.
type Address struct {
	Kind Kind
	// Path is a local source's file or folder.
	Path string
	// URL is a remote source's location, with its userinfo and without its query.
	URL url.URL
	// Subdir is the path inside a repository, archive or bucket folder, or "".
	Subdir string
	// RefAndPath is the tail of a GitHub page's address. Only the repository
	// knows where the ref ends and the path begins.
	RefAndPath string
	// Format is how to unpack a download, or "".
	Format archive.Format
	Query  Query
	// Version is a chart's version, range or tag, and Manifest the digest after an OCI address's @. Either may be "".
	Version, Manifest string
	// Vendored marks an address that a kustomization or a chart names, and the user may never have seen.
	Vendored bool

	// location is the credential-free spelling up to Subdir.
	location string
}

var errMalformed = errors.New("not a valid URL; percent-encode any special characters in its credentials")

// Parse takes raw for a local path unless it has a remote form. Its errors
// hold no credentials.
func Parse(raw string) (Address, error) {
	forced, rest := cutForcedKind(raw)
	end := strings.IndexAny(rest+"?", "?#")
	location, tail := rest[:end], rest[end:]
	switch {
	case hasScheme(location):
		return parseURL(forced, rest)
	case forced == Helm:
		return Address{}, errHelmSpelling
	case forced == Local || forced == "" && !isShortForm(location):
		return parseLocal(rest)
	}
	kind, expanded, err := expandShortForm(forced, location)
	if err != nil {
		return Address{}, err
	}
	return parseURL(kind, expanded+tail)
}

func parseURL(forced Kind, raw string) (Address, error) {
	raw, fragment, _ := strings.Cut(raw, "#")
	location, query, _ := strings.Cut(raw, "?")
	whole, err := parseLocation(location)
	if err != nil || whole.Opaque != "" {
		return Address{}, errMalformed
	}
	if forced == Helm || forced == "" && whole.Scheme == "oci" {
		return parseChart(location, parseQuery(query), fragment)
	}
	a := Address{Kind: forced, URL: *whole, Query: parseQuery(query)}
	if forced == "" {
		if page, ok, err := parseGitHubPage(a); ok {
			if err == nil && page.Kind == Git && page.RefAndPath == "" && fragment != "" {
				err = errFragment
			}
			return page, err
		}
	}
	root, subdir := getter.SourceDirSubdir(location)
	rootURL, err := parseLocation(root)
	if err != nil {
		return Address{}, errMalformed
	}
	if a.Kind == "" {
		a.Kind = impliedKind(rootURL)
	}
	if a.Kind != Git {
		if a.Format, err = formatOf(rootURL.Path, a.Query); err != nil {
			return Address{}, err
		}
	}
	// Unless it follows an archive, a double slash in these is just part of the path.
	if (a.Kind == HTTP || a.Kind == Local) && !a.Format.HoldsFolder() {
		rootURL, subdir = whole, ""
		a.Format, _ = formatOf(whole.Path, a.Query)
	}
	if err := checkScheme(a.Kind, rootURL); err != nil {
		return Address{}, err
	}
	a.URL = *rootURL
	if (a.Kind == Git && root == location || a.Kind == HTTP && forced == "") && a.hidesRepository() {
		if fragment != "" {
			return Address{}, errFragment
		}
		return a.AsRepository()
	}
	if err := a.checkChoices(fragment); err != nil {
		return Address{}, err
	}
	if _, err := strconv.ParseUint(fragment, 10, 63); err == nil && a.Kind == GCS {
		a.URL.Fragment = fragment // An object's generation.
	}
	if a.Subdir, err = cleanSubdir(subdir); err != nil {
		return Address{}, err
	}
	if a.Kind == Local {
		a.Path = localPath(a.URL.Path)
	}
	a.location = withoutCredentials(a.URL)
	if a.Kind != Local && (a.Kind != HTTP || forced != "") {
		a.location = string(a.Kind) + "::" + a.location
	}
	return a, nil
}

// parseLocation keeps a path's escapes. net/url drops them all if one character, such
// as a space, is left unescaped, which turns %2F into a separator.
func parseLocation(location string) (*url.URL, error) {
	u, err := url.Parse(location)
	if err == nil && u.RawPath != "" && u.RawPath != u.EscapedPath() {
		// Escaping anew turns each of the path's own escapes into %25XX.
		u.RawPath = strings.ReplaceAll((&url.URL{Path: u.RawPath}).EscapedPath(), "%25", "%")
	}
	return u, err
}

func parseLocal(raw string) (Address, error) {
	location, query, _ := strings.Cut(raw, "?")
	a := Address{Kind: Local, Path: location, Query: parseQuery(query)}
	if a.Query.Without("archive", "checksum").String() != "" {
		return Literal(raw), nil
	}
	root, subdir, _ := strings.Cut(location, "//")
	var err error
	if a.Format, err = formatOf(root, a.Query); err != nil {
		return Address{}, err
	}
	if a.Format.HoldsFolder() {
		a.Path = root
		a.Subdir, err = cleanSubdir(subdir)
	} else {
		a.Format, err = formatOf(location, a.Query)
	}
	a.location = a.Path
	return a, cmp.Or(err, a.checkChoices(""))
}

// Literal returns the address of a local path, whatever it looks like.
func Literal(name string) Address {
	return Address{Kind: Local, Path: name, Format: archive.FormatOf(name), location: name}
}

// Base returns the last element of the address's path, before any Subdir.
func (a Address) Base() string {
	if a.Kind == Local {
		return filepath.Base(a.Path)
	}
	return path.Base(a.URL.Path)
}

func cutForcedKind(raw string) (Kind, string) {
	prefix, rest, found := strings.Cut(raw, "::")
	if !found || !isWord(prefix) {
		return "", raw
	}
	if prefix == "https" {
		return HTTP, rest
	}
	return Kind(prefix), rest
}

func hasScheme(location string) bool {
	scheme, _, found := strings.Cut(location, "://")
	// One letter is a Windows drive.
	return found && len(scheme) > 1 && isWord(strings.ReplaceAll(scheme, "+", ""))
}

func isWord(s string) bool {
	return s != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

func impliedKind(u *url.URL) Kind {
	switch {
	case u.Scheme == "file":
		return Local
	case u.Scheme == "ssh" || u.Scheme == "git" || strings.HasSuffix(u.Path, ".git"):
		return Git
	}
	return HTTP
}

func checkScheme(kind Kind, u *url.URL) error {
	web := u.Scheme == "http" || u.Scheme == "https"
	switch {
	case u.Scheme == "s3":
		return errors.New("write an S3 URL as s3::https://s3.REGION.amazonaws.com/BUCKET/KEY")
	case u.Scheme == "gs":
		return errors.New("write a GCS URL as gcs::https://www.googleapis.com/storage/v1/BUCKET/OBJECT")
	case u.Scheme == "file" && (kind == Local || kind == Git):
		if u.Host != "" && u.Host != "localhost" || u.User != nil || strings.Trim(u.Path, "/") == "" {
			return errors.New("a file URL needs an absolute path, as in file:///srv/manifests")
		}
	case kind == Git && (web || u.Scheme == "ssh" || u.Scheme == "git"),
		web && (kind == HTTP || kind == S3 || kind == GCS):
		// ssh would take a leading dash for an option.
		if u.Hostname() == "" || strings.HasPrefix(u.Host, "-") {
			return errors.New("the URL has no valid host")
		}
	default:
		return errors.New("unsupported kind of source; use a path, http(s), git, s3, gcs, helm or oci")
	}
	return nil
}

func formatOf(name string, query Query) (archive.Format, error) {
	wanted := query.Get("archive")
	if unpack, err := strconv.ParseBool(wanted); err == nil && !unpack {
		return "", nil
	} else if err == nil || wanted == "" {
		return archive.FormatOf(name), nil
	}
	if format := archive.FormatOf("." + wanted); string(format) == wanted {
		return format, nil
	}
	return "", fmt.Errorf("unknown archive format %q", wanted)
}

func cleanSubdir(subdir string) (string, error) {
	subdir = path.Clean(strings.TrimLeft(subdir, "/"))
	if filetree.Escapes(subdir) {
		return "", fmt.Errorf("the path after // %w", filetree.ErrOutside)
	}
	if subdir == "." {
		return "", nil
	}
	return subdir, nil
}

// localPath converts a file URL's path, which has a slash before a Windows drive.
func localPath(urlPath string) string {
	if trimmed := strings.TrimPrefix(urlPath, "/"); filepath.VolumeName(trimmed) != "" {
		urlPath = trimmed
	}
	return filepath.FromSlash(urlPath)
}
