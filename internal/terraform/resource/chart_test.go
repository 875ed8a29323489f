package resource

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

func TestAReleaseIsLimitedByItsCompressedSize(t *testing.T) {
	var noise strings.Builder
	for noise.Len() < 800<<10 {
		noise.WriteString(rand.Text())
	}
	if FitsRelease(tree.Texts("data", noise.String())) {
		t.Error("an object that does not compress fits")
	}
	if !FitsRelease(tree.Texts("data", strings.Repeat("words ", 300<<10))) {
		t.Error("a larger object that compresses well does not fit")
	}
}
