package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/filters/patchstrategicmerge"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/shape"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// merge applies a strategic merge patch, and returns nil if it deletes the object.
func (p patch) merge(root *tree.Node) (*tree.Node, error) {
	// As in kustomize, a patch cannot rename its target, whatever it calls itself.
	id, body, target := object.Identify(root), tree.Clone(p.body), tree.Clone(root)
	tree.Delete(tree.Get(body, "metadata"), "name")
	tree.Delete(tree.Get(body, "metadata"), "namespace")
	// kyaml knows the keys of lists for current APIs only, and replaces any other list whole.
	current := id
	for lifecycle, _ := builtin.LifecycleOf(current); lifecycle.Successor != ""; lifecycle, _ = builtin.LifecycleOf(current) {
		current.APIVersion = lifecycle.Successor
	}
	for _, n := range []*tree.Node{body, target} {
		tree.Set(n, "apiVersion", tree.String(current.APIVersion))
		tree.Set(n, "kind", tree.String(id.Kind))
	}
	cover := shield{isVariable: p.isVariable}
	cover.hide(target, body, builtin.Shape(current))
	merged, err := patchstrategicmerge.Filter{Patch: yaml.NewRNode(body)}.Filter([]*yaml.RNode{yaml.NewRNode(target)})
	if err != nil { // whose text quotes the values
		return nil, fmt.Errorf("%s; check the patch's types and its $patch directives", cmp.Or(cover.clash, "the patch does not fit the object"))
	}
	if len(merged) == 0 || tree.Len(merged[0].YNode()) == 0 {
		return nil, nil
	}
	result := merged[0].YNode()
	cover.restore(result)
	tree.Set(result, "apiVersion", tree.String(id.APIVersion))
	return result, nil
}

// shield keeps from kyaml the parts of an object that a patch does not mention. It would merge
// them with nothing, which drops nulls and list items that look alike to it.
type shield struct {
	hidden     []*tree.Node
	isVariable func(*tree.Node) bool
	// clash says where the patch has another type than the object.
	clash string
}

const (
	hiddenPrefix = "\x00hidden "
	// addedProtocol tells a port apart from its neighbour of another protocol while the patch is merged.
	addedProtocol = "\x00protocol"
)

// hide takes a patch and a shape that may be nil.
func (s *shield) hide(target, patch *tree.Node, of *shape.Shape) {
	for key, value := range tree.Fields(target) {
		var field shape.Field
		if of != nil {
			field = of.Fields[key]
			field.Shape = of.Child(key)
		}
		switch patched := tree.Get(patch, key); {
		case patched == nil && (!tree.IsScalar(value) || tree.IsNull(value)):
			original := *value
			s.hidden = append(s.hidden, &original)
			tree.Replace(value, tree.String(hiddenPrefix+strconv.Itoa(len(s.hidden)-1)))
		case tree.IsAbsent(patched) || tree.IsNull(value):
		case s.isVariable(patched), s.isVariable(value): // which may stand for any type
			tree.Replace(value, tree.Clone(patched))
		case patched.Kind != value.Kind:
			s.clash = fmt.Sprintf("the patch gives %q the type %s, and the object gives it %s", key, tree.TypeName(patched), tree.TypeName(value))
		case tree.IsList(value) && field.MergeKey != "":
			s.hideItems(value, patched, field)
		default:
			s.hide(value, patched, field.Shape)
		}
	}
}

func (s *shield) hideItems(list, patch *tree.Node, field shape.Field) {
	if slices.ContainsFunc(patch.Content, func(n *tree.Node) bool { return tree.Len(n) == 1 && tree.Text(n, "$patch") == "replace" }) {
		return
	}
	key, item := field.MergeKey, field.Shape.Elem
	if item.Child("protocol") != nil {
		spellProtocols(list, patch, key)
	}
	for _, target := range list.Content {
		var partner *tree.Node
		for _, candidate := range patch.Content {
			if tree.Text(candidate, key) == tree.Text(target, key) && tree.Text(candidate, "protocol") == tree.Text(target, "protocol") {
				partner = candidate
			}
		}
		s.hide(target, partner, item)
	}
}

// spellProtocols gives each port its whole key. One in a patch that names no protocol means TCP, or the only port of its number.
func spellProtocols(list, patch *tree.Node, key string) {
	spell := func(port *tree.Node, protocol string) {
		if tree.Get(port, key) != nil {
			tree.Append(port, addedProtocol, tree.Bool(protocol == ""))
			tree.Set(port, "protocol", tree.String(cmp.Or(protocol, "TCP")))
		}
	}
	for _, port := range patch.Content {
		protocol := tree.Text(port, "protocol")
		same := slices.DeleteFunc(slices.Clone(list.Content), func(other *tree.Node) bool { return tree.Text(other, key) != tree.Text(port, key) })
		for _, other := range same {
			if spelt := tree.Text(other, "protocol"); tree.Get(port, "protocol") == nil && (len(same) == 1 || spelt == "TCP") {
				protocol = spelt
			}
		}
		spell(port, protocol)
	}
	for _, port := range list.Content {
		spell(port, tree.Text(port, "protocol"))
	}
}

func (s *shield) restore(merged *tree.Node) {
	tree.Walk(merged, func(_ tree.Path, n *tree.Node) bool {
		if tree.IsTrue(tree.Delete(n, addedProtocol)) {
			tree.Delete(n, "protocol")
		}
		number, isHidden := strings.CutPrefix(n.Value, hiddenPrefix)
		if i, err := strconv.Atoi(number); isHidden && err == nil && i >= 0 && i < len(s.hidden) {
			tree.Replace(n, s.hidden[i])
		}
		return !isHidden
	})
}
