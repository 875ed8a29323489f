// Package testkit holds what the tests of several packages share. No product code imports it.
package testkit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Corpus returns the paths that a glob matches among the real vendor files, and skips the test without them.
func Corpus(t testing.TB, glob string) []string {
	t.Helper()
	_, self, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(self), "..", "..", "..", "..", "shared", "corpus")
	if _, err := os.Stat(root); err != nil {
		t.Skip("the vendor corpus is not at ../shared/corpus, beside the checkout")
	}
	paths, _ := filepath.Glob(filepath.Join(root, glob))
	if len(paths) == 0 {
		t.Fatalf("the corpus has no %s", glob)
	}
	return paths
}

// ReadFile returns a file's content.
func ReadFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Parse returns the settled documents in a text.
func Parse(t testing.TB, text string) []*tree.Node {
	t.Helper()
	documents, err := new(decode.Decoder).Documents("test.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, text)
	}
	var roots []*tree.Node
	for _, document := range documents {
		roots = append(roots, document.Root)
	}
	return roots
}

// Kubectl returns the documents that kubectl's decoder, and so sigs.k8s.io/yaml, reads. They are in the form of Canonical.
func Kubectl(data []byte) ([]string, error) {
	text := transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	decoder := kubeyaml.NewYAMLOrJSONDecoder(text, 4096)
	var documents []string
	for {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if document := canonical(raw); len(raw) > 0 && document != "null" {
			documents = append(documents, document)
		}
	}
}

// Canonical returns each node as JSON with sorted keys, and numbers as the API server reads them.
func Canonical(roots ...*tree.Node) []string {
	var documents []string
	for _, root := range roots {
		documents = append(documents, canonical(tree.JSON(root)))
	}
	return documents
}

func canonical(data []byte) string {
	for range 2 { // the second pass reads the -0 that the first may write as 0
		var value any
		if err := kubejson.Unmarshal(data, &value); err != nil {
			return "invalid JSON: " + err.Error()
		}
		data, _ = json.Marshal(value)
	}
	return string(data)
}

// WantKubectlReads fails the test unless kubectl reads the data as the given nodes.
func WantKubectlReads(t testing.TB, data []byte, roots ...*tree.Node) {
	t.Helper()
	if got, err := Kubectl(data); err != nil || !slices.Equal(got, Canonical(roots...)) {
		t.Fatalf("kubectl reads\n%.1500q\nas\n%.1500s (error: %v)\nand not as\n%.1500s", data, got, err, Canonical(roots...))
	}
}
