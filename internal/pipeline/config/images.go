package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/image"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Image changes the images of one name, as in a kustomization.
type Image struct {
	Name    string `json:"name" doc:"The image as the objects spell it, without its tag."`
	NewName string `json:"newName" doc:"The name that takes its place."`
	NewTag  Scalar `json:"newTag" doc:"The tag that takes the place of its tag and digest."`
	Digest  string `json:"digest" doc:"The digest that takes the place of its tag and digest."`
}

// validateImages leaves the syntax of the new values alone, since they may hold variables.
func (s *Spec) validateImages(f *faults) {
	for i, entry := range s.Images {
		key := fmt.Sprintf("images[%d]", i)
		f.require(key, entry.Name != "", "set name to the image that should change")
		f.require(key, entry != Image{Name: entry.Name}, "set newName, newTag or digest")
		_, err := regexp.Compile(entry.Name)
		f.add(key+".name", err)
	}
	spellings := map[string]string{}
	for _, prefix := range slices.Sorted(maps.Keys(s.Registries)) {
		key, full := tree.NewPath("registries", prefix).String(), image.FullPrefix(prefix)
		_, path, _ := strings.Cut(prefix, "/")
		f.require(key, prefix != "" && prefix[0] != '/' && !strings.Contains(prefix, "//") && !strings.ContainsAny(prefix, "@* ") && !strings.Contains(path, ":"),
			"the key must be a registry or the start of an image's name, such as registry.example.com/team, with no scheme, tag or wildcard")
		f.require(key, strings.Trim(s.Registries[prefix], "/") != "", "name the mirror, such as mirror.example.com/team")
		f.require(key, spellings[full] == "", "it means the same as %s; keep one of them", spellings[full])
		spellings[full] = prefix
	}
}
