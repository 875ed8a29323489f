package review

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/image"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Image is a change of one image. Old is empty for one that is added, and New for one that is removed.
type Image struct {
	Path string `json:"path"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

var (
	// imageKey also matches how custom resources name their operators' images.
	imageKey = regexp.MustCompile(`^image$|^imageName$|[a-z0-9]Image$`)
	// taggedImage finds an image that is passed to a program, in an argument or a variable of its environment.
	taggedImage = regexp.MustCompile(`^(?:--?[\w-]+=)?([a-z0-9][\w.-]*(?::\d+)?(?:/[\w.-]+)+(?::\w[\w.-]*(?:@sha256:[0-9a-f]+)?|@sha256:[0-9a-f]+))$`)
	// plainTemplate matches an expression that only joins text and variables.
	plainTemplate = regexp.MustCompile(`^"(?:[\w./:@-]|\$\{(?:to[a-z]+\()?var\.[\w-]+\)?\})*"$`)
)

// imageAt returns the image that a value names, or "".
func imageAt(path tree.Path, n *tree.Node) string {
	if len(path) == 0 || path[:1].Last() == "metadata" || path[:1].Last() == "status" {
		return ""
	}
	named := imageKey.MatchString(path.Last()) || path.Last() == "reference" && path[:len(path)-1].Last() == "image"
	switch {
	case tree.IsString(n) && named && !strings.ContainsAny(n.Value, " \n"):
		return n.Value
	case tree.IsString(n) && strings.Contains(n.Value, "/"):
		if match := taggedImage.FindStringSubmatch(n.Value); match != nil {
			return match[1]
		}
	case !tree.IsUnknown(n) || !named:
	case plainVariable.MatchString(n.Value):
		return plainVariable.ReplaceAllString(n.Value, "$${$1}")
	default:
		if template := strings.TrimSuffix(strings.TrimPrefix(n.Value, "tostring("), ")"); plainTemplate.MatchString(template) {
			return strings.Trim(template, `"`)
		}
		return "${expression " + tree.Digest(tree.String(n.Value))[:6] + "}"
	}
	return ""
}

// isImage reports whether the list of images tells all of a difference.
func isImage(path tree.Path, old, next *tree.Node) bool {
	return (old == nil || imageAt(path, old) != "") && (next == nil || imageAt(path, next) != "") && imageAt(path, old) != imageAt(path, next)
}

// imagesIn returns the images that change. Within what is added, removed or replaced as a whole, it pairs them by their names.
func imagesIn(id object.ID, found []difference) (images []Image) {
	if id.GroupKind() == object.CRD {
		return nil
	}
	for _, d := range found {
		if d.secret || len(d.parts()) > 0 {
			continue
		}
		old, next := imagesBelow(d.path, d.old), imagesBelow(d.path, d.next)
		for _, same := range []func(a, b Image) bool{
			func(a, b Image) bool { return a.New == b.New },
			func(a, b Image) bool { return image.Parse(a.New).Name == image.Parse(b.New).Name },
			func(a, b Image) bool { return a.Path == b.Path },
		} {
			for i, after := range next {
				if j := slices.IndexFunc(old, func(before Image) bool { return same(before, after) }); j >= 0 && after.Old == "" {
					next[i].Old = old[j].New
					old = slices.Delete(old, j, j+1)
				}
			}
		}
		images = append(images, slices.DeleteFunc(next, func(i Image) bool { return i.Old == i.New })...)
		for _, before := range old {
			images = append(images, Image{Path: before.Path, Old: before.New})
		}
	}
	return images
}

func imagesBelow(start tree.Path, value *tree.Node) (images []Image) {
	if value == nil {
		return nil
	}
	tree.Walk(value, func(path tree.Path, n *tree.Node) bool {
		if tree.IsMap(n) || tree.IsList(n) {
			return !isSecret(n)
		}
		path = slices.Concat(start, path)
		if name := imageAt(path, n); name != "" {
			images = append(images, Image{Path: path.String(), New: name})
		}
		return false
	})
	return images
}

func (i Image) describe(s style) string {
	switch {
	case i.Old == "":
		return s.code(i.New) + " is added"
	case i.New == "":
		return s.code(i.Old) + " is removed"
	}
	return s.code(i.Old) + " → " + s.code(i.New)
}

func (i Image) compare(other Image) int {
	return cmp.Or(cmp.Compare(cmp.Or(i.New, i.Old), cmp.Or(other.New, other.Old)), cmp.Compare(i.Old, other.Old), cmp.Compare(i.New, other.New))
}
