package testkit

import (
	"bytes"
	"os"
	"testing"
)

// WantGenerated fails the test unless a file has the content. Under `make generate` it writes the file first.
func WantGenerated(t *testing.T, path string, want []byte) {
	t.Helper()
	if os.Getenv("VENDORIZE_GENERATE") != "" {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(ReadFile(t, path), want) {
		t.Errorf("%s is out of date; run `make generate`", path)
	}
}
