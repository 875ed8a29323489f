package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

const (
	updatedInPlace = "updated in place: "
	imagePrefix    = "image "
)

// lostWith says what else goes when an object of a kind is destroyed.
var lostWith = map[string]string{
	object.CRD.String():     "deletes all of its resources",
	"Namespace":             "deletes everything in it",
	"PersistentVolume":      "can delete its data",
	"PersistentVolumeClaim": "can delete its data",
}

// object compares the two releases of an object, one of which may be nil.
func (c *comparison) object(old, next *tree.Node) {
	before, after := object.Identify(old), object.Identify(next)
	plan := func(action Action, id object.ID, level Level, changeType, message string) {
		c.Plan = append(c.Plan, Step{action, id})
		if message != "" {
			c.add(Change{Level: level, Type: changeType, Object: id, Message: message})
		}
	}
	version := c.definitions.VersionOf(after)
	switch loss := lostWith[before.GroupKind().String()]; {
	case old == nil:
		plan(Create, after, Info, typeAdded, "added")
	case next == nil && loss != "":
		plan(Destroy, before, Breaking, typeRemoved, "removed: Terraform will destroy it, which "+loss)
	case next == nil:
		plan(Destroy, before, Warning, typeRemoved, "removed: Terraform will destroy it")
	case tree.Equal(old, next):
	case before.APIVersion != after.APIVersion:
		plan(Replace, after, Breaking, typeReplaced, fmt.Sprintf("its apiVersion goes from %s to %s: Terraform will replace it", before.APIVersion, after.APIVersion))
	case c.replacesSchemaless && version != nil && version.Schemaless():
		plan(Replace, after, Breaking, typeReplaced, "changed, and it is schemaless: Terraform will replace it, unless you use --schemaless declare")
	case after.GroupKind() == object.CRD:
		plan(Update, after, Info, typeChanged, "") // its changes are told below
	default:
		how, known := updatedInPlace, len(c.Changes)
		if c.immutableFields(after, old, next); len(c.Changes) > known {
			how = "changed: "
		}
		plan(Update, after, Info, typeChanged, how+summarize(imagesFirst(differences(tree.NewPath(), old, next))))
	}
	if old != nil && next != nil && after.GroupKind() == object.CRD {
		c.definition(after, crd.Read(old), crd.Read(next))
	}
}

// differences returns the outermost paths that differ. It shows no value but an image, since any other may be a secret.
func differences(path tree.Path, old, next *tree.Node) []string {
	var paths []string
	switch {
	case path.Last() == "labels" && !tree.Equal(old, next): // a release's number is in most
		paths = append(paths, path.String())
	case tree.IsMap(old) && tree.IsMap(next):
		before, after := tree.Lookup(old), tree.Lookup(next)
		for key, value := range tree.Fields(next) {
			paths = append(paths, differences(path.Key(key), before(key), value)...)
		}
		for key := range tree.Fields(old) {
			if after(key) == nil {
				paths = append(paths, path.Key(key).String())
			}
		}
	case tree.IsList(old) && tree.IsList(next) && tree.Len(old) == tree.Len(next):
		for i := range next.Content {
			paths = append(paths, differences(path.Index(i), old.Content[i], next.Content[i])...)
		}
	case tree.Equal(old, next):
	case path.Last() == "image" && path.HasPrefix(tree.NewPath("spec")) && tree.IsString(next):
		paths = append(paths, imagePrefix+next.Value)
	default:
		paths = append(paths, path.String())
	}
	return paths
}

// imagesFirst puts ahead, once each, what tells a reader most.
func imagesFirst(differences []string) []string {
	var images, paths []string
	for _, text := range differences {
		if strings.HasPrefix(text, imagePrefix) {
			images = append(images, text)
		} else {
			paths = append(paths, text)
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

// ownResources checks the user's resources against the new release's CRDs.
func (c *comparison) ownResources(resources []*tree.Node, old, next crd.Index) {
	for _, root := range resources {
		id := object.Identify(root)
		note := func(path tree.Path, message string) {
			change := Change{Level: Breaking, Type: typeOwnResource, Object: id, Message: message}
			if len(path) > 0 {
				change.Path = path.String()
			}
			c.add(change)
		}
		switch version := next.VersionOf(id); {
		case next[id.GroupKind()] == nil && old[id.GroupKind()] != nil:
			note(nil, "your resource would be deleted with its CRD")
		case next[id.GroupKind()] == nil:
		case version == nil || !version.Served:
			note(nil, "your resource would be rejected: the new CRD does not serve "+id.APIVersion)
		default:
			crd.WalkResource(root, version.Schema, func(use crd.Use) bool {
				switch {
				case use.Pruned:
					note(use.Path, "this field of your resource would be pruned")
				case !crd.Fits(use.Schema, use.Value):
					note(use.Path, "your resource would be rejected: the type must be "+crd.Type(use.Schema))
				default:
					for _, violation := range use.Violations() {
						note(use.Path, "your resource would be rejected: "+violation)
					}
					return true
				}
				return false
			})
		}
	}
}
