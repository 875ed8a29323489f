package filters

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Bookkeeping removes the annotations in which kustomize and kpt track objects.
type Bookkeeping struct {
	Context *Context
	Keep    bool
}

// Name implements [Rule].
func (Bookkeeping) Name() string { return "bookkeeping" }

// Reason implements [Rule].
func (Bookkeeping) Reason() string {
	return "Removes the annotations that kustomize and kpt use to track an object's file and order, since they do not belong in a cluster. The " +
		"KRM function keeps them."
}

// Filter implements [kio.Filter].
func (f Bookkeeping) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	if f.Keep {
		return nodes, nil
	}
	return f.Context.each(f, nodes, func(s *subject) {
		s.removeAnnotations(isBookkeeping, problem{message: "kustomize uses this annotation only to track the object", remedy: "remove it"})
	})
}

func isBookkeeping(annotation string) bool {
	switch annotation {
	case "config.kubernetes.io/index", "config.kubernetes.io/path", "config.k8s.io/id", "kustomize.config.k8s.io/id":
		return true
	}
	return strings.HasPrefix(annotation, "internal.config.kubernetes.io/")
}
