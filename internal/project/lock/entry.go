package lock

import (
	"encoding/json"
	"slices"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Entry pins one remote source, or the remote dependencies of a local chart.
type Entry struct {
	// Source is the address without credentials.
	Source string `json:"source"`
	// With marks a source that is only learnt from.
	With         bool         `json:"with"`
	Digest       string       `json:"digest"`
	Commit       string       `json:"commit"`
	Version      string       `json:"version"`
	Manifest     string       `json:"manifest"`
	Dependencies []Dependency `json:"dependencies"`
}

// Dependency pins a chart that was downloaded for another. It encodes as an item of fetch.Pin's Dependencies.
type Dependency struct {
	Source   string `json:"source"`
	Digest   string `json:"digest"`
	Version  string `json:"version,omitempty"`
	Manifest string `json:"manifest,omitempty"`
}

// NewEntry returns the entry for what a fetch gave.
func NewEntry(id string, with bool, pin fetch.Pin) Entry {
	e := Entry{Source: id, With: with, Digest: pin.Digest, Commit: pin.Commit, Version: pin.Version, Manifest: pin.Manifest}
	_ = json.Unmarshal([]byte(pin.Dependencies), &e.Dependencies) // A fetch gives valid JSON, or nothing.
	return e
}

// Pin returns what the source must match.
func (e Entry) Pin() fetch.Pin {
	pin := fetch.Pin{Digest: e.Digest, Commit: e.Commit, Version: e.Version, Manifest: e.Manifest}
	if len(e.Dependencies) > 0 {
		encoded, _ := json.Marshal(e.Dependencies) // Strings always encode.
		pin.Dependencies = string(encoded)
	}
	return pin
}

// Equal reports whether two lists say the same.
func Equal(a, b []Entry) bool {
	return slices.EqualFunc(a, b, func(a, b Entry) bool { return a.Source == b.Source && a.With == b.With && a.Pin() == b.Pin() })
}

func encodePins(pins []Entry) *tree.Node {
	entries := tree.List()
	for _, e := range pins {
		entry := tree.MapOf("source", tree.String(e.Source))
		if e.With {
			tree.Append(entry, "with", tree.Bool(true))
		}
		for _, field := range [][2]string{{"version", e.Version}, {"digest", e.Digest}, {"commit", e.Commit}, {"manifest", e.Manifest}} {
			if field[1] != "" {
				tree.Append(entry, field[0], tree.String(field[1]))
			}
		}
		var dependencies []Entry
		for _, d := range e.Dependencies {
			dependencies = append(dependencies, Entry{Source: d.Source, Digest: d.Digest, Version: d.Version, Manifest: d.Manifest})
		}
		if dependencies != nil {
			tree.Append(entry, "dependencies", encodePins(dependencies))
		}
		entries.Content = append(entries.Content, entry)
	}
	return entries
}
