package decode

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Objects returns the Kubernetes objects in a file, with lists unwrapped.
func (d *Decoder) Objects(file string, data []byte) ([]Document, error) {
	source := newText(data)
	documents, err := d.documents(source)
	if err != nil {
		err.File = file
		// A broken file may hide objects, unless nothing in it could be one.
		err.NotManifest = err.NotManifest || source.check() == nil && !bytes.Contains(source.data, []byte("kind"))
		return nil, err
	}
	var objects []Document
	for _, document := range documents {
		roots, err := unwrap(document.Root)
		if err != nil {
			err.File = file
			err.NotManifest = !slices.ContainsFunc(documents, func(d Document) bool { return resemblesObject(d.Root) })
			return nil, err
		}
		objects = append(objects, shareDuplicates(roots, document.Duplicates)...)
	}
	return objects, nil
}

// shareDuplicates gives each duplicate key of a document to the object that it lies in.
func shareDuplicates(roots []*tree.Node, duplicates []Duplicate) []Document {
	objects := make([]Document, len(roots))
	for i, root := range roots {
		objects[i].Root = root
	}
	for _, duplicate := range duplicates {
		after, _ := slices.BinarySearchFunc(roots, duplicate.Line+1, func(n *tree.Node, line int) int { return n.Line - line })
		if owner := max(after-1, 0); owner < len(objects) {
			objects[owner].Duplicates = append(objects[owner].Duplicates, duplicate)
		}
	}
	return objects
}

func unwrap(root *tree.Node) ([]*tree.Node, *Error) {
	if !isList(root) {
		return []*tree.Node{root}, validate(root)
	}
	var objects []*tree.Node
	list := object.Identify(root)
	for _, item := range tree.Items(tree.Get(root, "items")) {
		// The API server leaves the type out of the items of a typed list.
		if kind := strings.TrimSuffix(list.Kind, "List"); kind != "" && tree.IsMap(item) && tree.Get(item, "kind") == nil && tree.Get(item, "apiVersion") == nil {
			item.Content = slices.Insert(item.Content, 0, tree.String("apiVersion"), tree.String(list.APIVersion), tree.String("kind"), tree.String(kind))
		}
		inner, err := unwrap(item)
		if err != nil {
			return nil, err
		}
		objects = append(objects, inner...)
	}
	if len(objects) > 0 {
		objects[0].HeadComment = tree.JoinComments(root.HeadComment, objects[0].HeadComment)
	}
	return objects, nil
}

func isList(root *tree.Node) bool {
	id, items := object.Identify(root), tree.Get(root, "items")
	switch {
	case id.Kind == "List" && tree.IsAbsent(items):
		return true
	case !tree.IsList(items) && !tree.IsNull(items):
		return false
	case strings.HasSuffix(id.Kind, "List") && id.Name == "":
		return true
	}
	// A named resource may well have a field called items, or a kind such as AllowList.
	return id.Kind != "" && tree.Len(items) > 0 && !slices.ContainsFunc(items.Content, func(item *tree.Node) bool { return !hasType(item) })
}

func hasType(n *tree.Node) bool {
	return tree.Text(n, "apiVersion") != "" && tree.Text(n, "kind") != ""
}

// resemblesObject tells a faulty manifest from a file that is something else.
func resemblesObject(n *tree.Node) bool {
	halfTyped := tree.Get(n, "apiVersion") != nil || tree.Get(n, "kind") != nil
	return hasType(n) && !isToolConfig(n) || halfTyped && !hasType(n) && tree.IsMap(tree.Get(n, "metadata")) ||
		slices.ContainsFunc(tree.Items(n), hasType)
}

// isToolConfig reports whether n configures kustomize or vendorize, which no cluster accepts.
func isToolConfig(n *tree.Node) bool {
	group := object.Identify(n).GroupKind().Group
	return group == "kustomize.config.k8s.io" || group == "vendorize.dev"
}

func validate(root *tree.Node) *Error {
	const notObject = "this is not a Kubernetes object: "
	switch {
	case tree.IsList(root):
		return errorAt(root.Line, notObject+"it is a bare list; separate objects with ---, or put them in the items of a List")
	case tree.IsString(root) && startsAsHTML(root.Value):
		return htmlPage(root.Line)
	case tree.IsString(root) && strings.HasPrefix(root.Value, "version https://git-lfs"):
		return errorAt(root.Line, notObject+"it is a Git LFS pointer; run git lfs pull")
	case !tree.IsMap(root):
		return errorAt(root.Line, notObject+"it is plain text, perhaps a server's error message")
	case len(root.Content) > 0 && startsAsHTML(root.Content[0].Value):
		return htmlPage(root.Line)
	case tree.Get(root, "404") != nil:
		return errorAt(root.Line, notObject+"it is a server's \"404: Not Found\" reply; check the URL that it came from")
	case tree.Get(root, "apiVersion") == nil && tree.Get(root, "kind") == nil:
		return errorAt(root.Line, notObject+"it has no apiVersion and no kind; is it a Helm values file or other configuration?")
	case tree.Get(root, "kind") == nil && tree.Get(root, "name") != nil:
		return errorAt(root.Line, notObject+"it has no kind; is it a Helm Chart.yaml?")
	case isToolConfig(root):
		return errorAt(root.Line, notObject+"it is configuration for kustomize or vendorize")
	}
	for _, key := range []string{"apiVersion", "kind"} {
		if value := tree.Get(root, key); !tree.IsString(value) || value.Value == "" {
			return errorAt(root.Line, notObject+"its %s is missing or is not text", key)
		}
	}
	return validateMetadata(tree.Get(root, "metadata"))
}

func validateMetadata(metadata *tree.Node) *Error {
	if !tree.IsAbsent(metadata) && !tree.IsMap(metadata) {
		return errorAt(metadata.Line, "metadata must be a map")
	}
	for _, key := range []string{"name", "namespace"} {
		switch value := tree.Get(metadata, key); {
		case tree.IsAbsent(value):
		case !tree.IsString(value):
			return errorAt(value.Line, "metadata.%s must be text, but YAML reads it as %s; put it in quotes", key, tree.TypeName(value))
		case strings.Contains(value.Value, "{{"):
			return errorAt(value.Line, templateCause)
		}
	}
	return nil
}
