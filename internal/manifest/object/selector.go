package object

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Selector is KIND[.GROUP][/[NAMESPACE/]NAME], with globs, in any letter case.
type Selector struct {
	text                         string
	kind, group, namespace, name string
}

// ParseSelector reads a selector.
func ParseSelector(text string) (Selector, error) {
	invalid := fmt.Errorf("%q is not a selector: write KIND[.GROUP][/[NAMESPACE/]NAME], such as Deployment.apps/kube-system/core*", text)
	parts := strings.Split(strings.ToLower(text), "/")
	kind, group, _ := strings.Cut(parts[0], ".")
	if len(parts) > 3 || kind == "" || slices.Contains(parts, "") {
		return Selector{}, invalid
	}
	s := Selector{text: text, kind: kind, group: cmp.Or(group, "*"), namespace: "*", name: "*"}
	if len(parts) > 1 {
		s.name = parts[len(parts)-1]
	}
	if len(parts) > 2 {
		s.namespace = parts[1]
	}
	for _, pattern := range []string{s.kind, s.group, s.namespace, s.name} {
		if _, err := path.Match(pattern, ""); err != nil {
			return Selector{}, invalid
		}
	}
	return s, nil
}

// ParseSelectors reads several selectors.
func ParseSelectors(texts []string) ([]Selector, error) {
	selectors := make([]Selector, len(texts))
	for i, text := range texts {
		var err error
		if selectors[i], err = ParseSelector(text); err != nil {
			return nil, err
		}
	}
	return selectors, nil
}

func (s Selector) String() string { return s.text }

// Name returns the pattern for names, in lower case, and whether it matches one name only.
func (s Selector) Name() (name string, exact bool) {
	return s.name, !strings.ContainsAny(s.name, `*?[\`)
}

// Namespace returns the pattern for namespaces, in lower case, and whether it matches one namespace only.
func (s Selector) Namespace() (namespace string, exact bool) {
	return s.namespace, !strings.ContainsAny(s.namespace, `*?[\`)
}

// GroupKind returns the patterns for the group and the kind, in lower case.
func (s Selector) GroupKind() GroupKind { return GroupKind{Group: s.group, Kind: s.kind} }

// Matches reports whether s selects the object. The core group can be spelt "core".
// A selector that names a namespace never matches an object that has none.
func (s Selector) Matches(id ID) bool {
	return glob(s.kind, id.Kind) && glob(s.group, cmp.Or(id.GroupKind().Group, "core")) &&
		glob(s.namespace, id.Namespace) && glob(s.name, id.Name)
}

func glob(pattern, text string) bool {
	matched, _ := path.Match(pattern, strings.ToLower(text)) // ParseSelector checked the pattern
	return matched || pattern == "*"
}
