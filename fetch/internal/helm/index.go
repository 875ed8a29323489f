// Package helm reads what Helm keeps about chart repositories: their indexes, and the user's settings for them.
package helm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// The parser's own words are left out, since they quote a page that may echo credentials.
var errNoIndex = errors.New("what the server sent as index.yaml is not the index of a chart repository")

// Release is one version of a chart in an index.
type Release struct {
	Version string   `json:"version" yaml:"version"`
	Digest  string   `json:"digest"  yaml:"digest"`
	URLs    []string `json:"urls"    yaml:"urls"`
}

// Releases returns the versions of a chart that an index offers for download.
func Releases(index []byte, name string) ([]Release, error) {
	var file struct {
		Entries map[string][]Release `json:"entries" yaml:"entries"`
	}
	errMissing := fmt.Errorf("the repository has no chart named %s", name)
	if bytes.Contains(index, []byte("\nentries:")) && !bytes.Contains(index, []byte(name)) {
		return nil, errMissing
	}
	// Parsing tens of megabytes of YAML is slow and takes much memory, so the chart's own lines are tried first.
	if yaml.Unmarshal(linesOf(index, name), &file.Entries) != nil || file.Entries[name] == nil {
		file.Entries = nil
		if json.Unmarshal(index, &file) != nil && yaml.Unmarshal(index, &file) != nil || file.Entries == nil {
			return nil, errNoIndex
		}
	}
	releases := slices.DeleteFunc(file.Entries[name], func(r Release) bool { return len(r.URLs) == 0 })
	if len(releases) == 0 {
		return nil, errMissing
	}
	return releases, nil
}

// linesOf returns one key of entries with its list, if the index is laid out as Helm writes it.
func linesOf(index []byte, name string) []byte {
	inEntries, start, offset, key := false, -1, 0, "  "+name+":"
	for line := range bytes.Lines(index) {
		text := bytes.TrimRight(line, " \r\n")
		content := bytes.TrimLeft(text, " ")
		switch indent := len(text) - len(content); {
		case len(content) == 0 || content[0] == '#':
		case start >= 0 && (indent < 2 || indent == 2 && content[0] != '-'):
			return index[start:offset]
		case indent == 0:
			inEntries = string(text) == "entries:"
		case inEntries && string(text) == key:
			start = offset
		}
		offset += len(line)
	}
	if start < 0 {
		return nil
	}
	return index[start:]
}
