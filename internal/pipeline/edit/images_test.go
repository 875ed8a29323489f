package edit

import (
	"testing"

	"github.com/vendorize/vendorize/internal/kube/image"
	"github.com/vendorize/vendorize/internal/pipeline/config"
)

func testEdit() *imageEdit {
	return &imageEdit{
		renames: newRenames([]config.Image{{Name: "moved", NewName: "Token1/moved", NewTag: "Token2"}, {Name: "pinned", Digest: "Token3"}}),
		mirrors: newMirrors(map[string]string{
			"docker.io": "Token4", "team": "team.example.com", "redis": "cache.example.com/redis", "example.com": "example.com/mirror",
		}),
	}
}

func TestRewritingImages(t *testing.T) {
	for old, want := range map[string]string{
		"docker.io/nginx":           "Token4/library/nginx",
		"my.app:1":                  "Token4/library/my.app:1",
		"team/app":                  "team.example.com/app",
		"docker.io/library/redis:7": "cache.example.com/redis:7",
		"localhost/app":             "localhost/app",
		"example.com/app":           "example.com/mirror/app",
		"example.com/mirror/app":    "example.com/mirror/app",
		"example.community/app":     "example.community/app",
		// A placeholder is text, and one at the start may stand for any registry.
		"moved:1":         "Token1/moved:Token2",
		"pinned:Token5":   "Token4/library/pinned@Token3",
		"nginx@Token5":    "Token4/library/nginx@Token5",
		"other/Token5":    "Token4/other/Token5",
		"Token5":          "Token5",
		"Token5/nginx:12": "Token5/nginx:12",
	} {
		if got := testEdit().rewrite(image.Parse(old)).String(); got != want {
			t.Errorf("%s becomes %s, want %s", old, got, want)
		}
	}
}

func TestTellingImagesFromOtherText(t *testing.T) {
	for text, want := range map[string]string{
		"--sidecar-image=envoy":           "envoy",
		"image: envoy:1":                  "envoy",
		`{"image": "envoy"}`:              "envoy",
		"RELATED_IMAGE_PROXY=envoy:1":     "envoy",
		"run other/tool:v1.":              "other/tool",
		"--registry=example.com":          "example.com",
		"--registry=other.example.com":    "",
		"--domain=example.com":            "",
		"example.com/mirror/app:1":        "",
		"other.example.com/app:1":         "",
		"https://example.com/app":         "",
		"--image-pull-secret=credentials": "",
		"--pull-image=true":               "",
		"--service=system/dns:53":         "",
		"/var/run/app:ro":                 "",
		"echo the image pulled":           "",
		"run --image envoy":               "envoy",
		"application/json":                "",
	} {
		if got := testEdit().firstMention("", text); got != want {
			t.Errorf("%s names %q, want %q", text, got, want)
		}
	}
}
