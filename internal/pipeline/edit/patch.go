package edit

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
)

// patch is one patch document with its target.
type patch struct {
	body            *tree.Node
	target          config.PatchTarget
	selector        *types.SelectorRegex
	name, namespace *regexp.Regexp
	// namesItself marks a patch whose target is its own kind and name.
	namesItself bool
	isVariable  func(*tree.Node) bool
}

// parsePatches reads the patches in a text. The target may be nil.
func parsePatches(file string, text []byte, target *config.PatchTarget) ([]patch, error) {
	documents, err := new(decode.Decoder).Documents(file, text)
	if err != nil {
		return nil, err
	}
	if len(documents) == 0 {
		return nil, fmt.Errorf("%s: the patch is empty", file)
	}
	patches := make([]patch, len(documents))
	for i, document := range documents {
		if patches[i], err = newPatch(document.Root, target); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return patches, nil
}

func newPatch(body *tree.Node, target *config.PatchTarget) (patch, error) {
	p := patch{body: body}
	switch id := object.Identify(body); {
	case tree.IsScalar(body):
		return p, errors.New("a patch is a partial object, or a list of JSON 6902 operations")
	case target != nil:
		p.target = *target
	case id.Kind == "" || id.Name == "":
		return p, errors.New("the patch needs a target, or a kind and a metadata.name of its own")
	default:
		quote := regexp.QuoteMeta
		p.namesItself = true
		p.target = config.PatchTarget{Group: quote(id.GroupKind().Group), Kind: quote(id.Kind), Name: quote(id.Name), Namespace: quote(id.Namespace)}
	}
	t := p.target
	var err error
	if p.name, err = regexp.Compile(t.Name); err != nil {
		return p, err
	}
	if p.namespace, err = regexp.Compile(t.Namespace); err != nil {
		return p, err
	}
	p.selector, err = types.NewSelectorRegex(&types.Selector{
		ResId: resid.ResId{Gvk: resid.Gvk{Group: t.Group, Version: t.Version, Kind: t.Kind}, Name: t.Name, Namespace: t.Namespace},
	})
	return p, err
}

// matches follows kustomize, which takes a kind of unknown scope to be namespaced, and
// overlooks the namespace in a cluster-scoped patch's own metadata.
func (p patch) matches(root *tree.Node, scopes selection.Scopes) (bool, error) {
	id, node := scopes.Locate(object.Identify(root)), yaml.NewRNode(root)
	inNamespace := p.selector.MatchNamespace(cmp.Or(id.Namespace, scopes.Namespace, "default"))
	if namespaced, known := scopes.Namespaced(id.GroupKind()); known && !namespaced {
		inNamespace = p.namesItself || p.selector.MatchNamespace("")
	}
	if !inNamespace || !p.selector.MatchName(id.Name) || !p.selector.MatchGvk(resid.Gvk{Group: id.GroupKind().Group, Version: id.Version(), Kind: id.Kind}) {
		return false, nil
	}
	if labelled, err := node.MatchesLabelSelector(p.target.LabelSelector); err != nil || !labelled {
		return false, err
	}
	return node.MatchesAnnotationSelector(p.target.AnnotationSelector)
}

// apply patches an object in place, and reports whether it still exists.
func (p patch) apply(root *tree.Node, copied *int) (exists bool, err error) {
	var patched *tree.Node
	if tree.IsList(p.body) {
		patched, err = p.operate(root, copied)
	} else {
		patched, err = p.merge(root)
	}
	if err != nil || patched == nil {
		return false, err
	}
	if id := object.Identify(patched); id.APIVersion == "" || id.Kind == "" {
		return false, errors.New("the result has no apiVersion or no kind")
	}
	graft(root, patched)
	return true, nil
}
