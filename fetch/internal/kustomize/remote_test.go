package kustomize

import (
	"strings"
	"testing"
)

func TestSpellings(t *testing.T) {
	for reference, want := range map[string]string{
		"github.com/o/r/config/crd?ref=release/1.0&timeout=9":  "git::https://github.com/o/r//config/crd?ref=release/1.0",
		"https://github.com/o/r/config?version=v1":             "git::https://github.com/o/r//config?ref=v1",
		"git@example.com:o/r.git/config":                       "git::ssh://git@example.com/o/r.git//config/",
		"ssh://git@github.com:o/r":                             "git::ssh://git@github.com/o/r//",
		"ssh://git@example.com:2222/o/r/config":                "git::ssh://git@example.com:2222/o/r//config",
		"git::https://example.com/a/b/r//config":               "git::https://example.com/a/b/r//config",
		"https://example.com/org/project/_git/r/config":        "git::https://example.com/org/project/_git/r//config",
		"https://github.com/o/r/releases/download/v1/manifest": "https://github.com/o/r/releases/download/v1/manifest",
		"https://example.com/a.yaml?ref=main":                  "https://example.com/a.yaml?ref=main",
		"https://example.com/o/r":                              "https://example.com/o/r git::https://example.com/o/r//",
	} {
		if got := strings.Join(spellings(reference, resourceRole), " "); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", reference, got, want)
		}
	}
}
