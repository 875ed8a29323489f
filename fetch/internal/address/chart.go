package address

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"strings"

	"github.com/Masterminds/semver/v3"
)

const (
	lowerAndDigits = "abcdefghijklmnopqrstuvwxyz0123456789"
	maxTagBytes    = 128
)

var (
	errVersion      = errors.New("the version is neither a version, such as 1.2.3, nor a range, such as ^1.2")
	errHelmSpelling = errors.New("write a chart in a repository as helm::https://HOST/PATH/NAME?version=1.2.3")
)

// parseChart reads a helm:: or oci:// address. location has no query.
func parseChart(location string, query Query, fragment string) (Address, error) {
	scheme, rest, _ := strings.Cut(location, "://")
	root, subdir, _ := strings.Cut(rest, "//")
	u, err := parseLocation(scheme + "://" + strings.TrimSuffix(root, "/"))
	switch {
	case err != nil:
		return Address{}, errMalformed
	case u.Hostname() == "":
		return Address{}, errors.New("the URL has no valid host")
	case fragment != "":
		return Address{}, errors.New("a chart takes its version as ?version=, and not after #")
	}
	a := Address{URL: *u, Query: query, Version: query.Get("version")}
	if a.Subdir, err = cleanSubdir(subdir); err != nil {
		return Address{}, err
	}
	switch versions := len(query) - len(query.Without("version")); {
	case versions > 1:
		return Address{}, errors.New("the URL has ?version= more than once")
	case versions == 1 && a.Version == "":
		return Address{}, errors.New("?version= is empty; give it a value, or leave it out")
	case versions == 1 && !isRange(a.Version):
		return Address{}, errVersion
	case u.Scheme == "oci":
		return a.inRegistry()
	}
	return a.inRepository()
}

func (a Address) inRepository() (Address, error) {
	if a.URL.Scheme != "http" && a.URL.Scheme != "https" || a.URL.Path == "" || a.Base() == "index.yaml" {
		return Address{}, errHelmSpelling
	}
	// A misspelt ?version= would otherwise give the newest chart without a word.
	for _, parameter := range a.Query.Without("version", "") {
		if name, _, _ := strings.Cut(parameter, "="); name == "checksum" || !isCredential(name, a.Query) {
			return Address{}, errors.New("a helm:: URL takes only ?version= and the repository's credentials")
		}
	}
	a.Kind, a.location = Helm, "helm::"+withoutCredentials(a.URL)
	return a, nil
}

func (a Address) inRegistry() (Address, error) {
	a.Kind, a.location = OCI, (&url.URL{Scheme: "oci", Host: a.URL.Host}).String()+a.URL.Path
	name, manifest, hasManifest := strings.Cut(a.URL.Path, "@")
	name, tag, hasTag := strings.Cut(name, ":")
	digits, isSHA256 := strings.CutPrefix(manifest, "sha256:")
	switch {
	case len(a.Query.Without("version", "")) > 0:
		return Address{}, errors.New("an oci:// URL takes only ?version=")
	case name == "" || name == "/" || path.Clean(name) != name || strings.Trim(name, lowerAndDigits+"._-/") != "":
		return Address{}, errors.New("write an OCI source as oci://HOST/PATH:VERSION, with the path in lower case")
	case hasManifest && (!isSHA256 || len(digits) != 64 || strings.Trim(digits, "0123456789abcdef") != ""):
		return Address{}, errors.New("the digest after @ is not sha256: and 64 hexadecimal digits")
	case a.Version != "" && (hasTag || hasManifest):
		return Address{}, errors.New("the URL has both ?version= and a tag or digest; keep one")
	case hasTag && Tag(tag) == "" && !isRange(tag):
		return Address{}, errVersion
	}
	a.URL.Path, a.URL.RawPath, a.Version, a.Manifest = name, "", cmp.Or(a.Version, tag), manifest
	return a, nil
}

// Tag returns the OCI tag for a version, or "" if it cannot be one. Helm writes + as _, which a tag allows.
func Tag(version string) string {
	tag := strings.ReplaceAll(version, "+", "_")
	if len(tag) > maxTagBytes || strings.IndexAny(tag, ".-") == 0 || strings.Trim(tag, lowerAndDigits+"ABCDEFGHIJKLMNOPQRSTUVWXYZ._-") != "" {
		return ""
	}
	return tag
}

// isRange reports whether text is a version or a range of versions.
func isRange(text string) bool {
	_, err := semver.NewConstraint(text)
	return err == nil && !strings.ContainsAny(text, "\t\n\f\r")
}

// OfDependency returns the address of a chart that another chart's Chart.yaml names.
func OfDependency(repository, name, version string) (Address, error) {
	location, query, _ := strings.Cut(repository, "?")
	if !hasScheme(location) {
		return Address{}, errors.New("its repository is not an https://, oci:// or file:// URL, nor an @alias")
	}
	parameters := parseQuery(query)
	if version = strings.Join(strings.Fields(version), " "); version != "" {
		parameters = append(parameters, "version="+version)
	}
	a, err := parseChart(strings.TrimRight(location, "/")+"/"+url.PathEscape(name), parameters, "")
	a.Vendored = true
	return a, err
}
