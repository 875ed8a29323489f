package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

var labelsPath = tree.NewPath("metadata", "labels")

// difference is an outermost path at which two releases of an object differ.
type difference struct {
	path tree.Path
	// image is the new value of a container's image. No other value is shown, since it may be a secret.
	image string
}

func differences(path tree.Path, old, next *tree.Node) []difference {
	var found []difference
	switch {
	case path.Last() == "labels" && !tree.Equal(old, next): // a release's number is in most
		found = append(found, difference{path: slices.Clone(path)})
	case tree.IsMap(old) && tree.IsMap(next):
		before, after := tree.Lookup(old), tree.Lookup(next)
		for key, value := range tree.Fields(next) {
			found = append(found, differences(path.Key(key), before(key), value)...)
		}
		for key := range tree.Fields(old) {
			if after(key) == nil {
				found = append(found, difference{path: slices.Clone(path.Key(key))})
			}
		}
	case tree.IsList(old) && tree.IsList(next) && tree.Len(old) == tree.Len(next):
		for i := range next.Content {
			found = append(found, differences(path.Index(i), old.Content[i], next.Content[i])...)
		}
	case tree.Equal(old, next):
	case path.Last() == "image" && path.HasPrefix(tree.NewPath("spec")) && tree.IsString(next):
		found = append(found, difference{slices.Clone(path), next.Value})
	default:
		found = append(found, difference{path: slices.Clone(path)})
	}
	return found
}

// imagesFirst puts ahead, once each, what tells a reader most.
func imagesFirst(differences []difference) []string {
	var images, paths []string
	for _, d := range differences {
		if d.image != "" {
			images = append(images, "image "+d.image)
		} else {
			paths = append(paths, d.path.String())
		}
	}
	slices.Sort(images)
	return append(slices.Compact(images), paths...)
}

func summarize(items []string) string {
	const most = 3
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}
