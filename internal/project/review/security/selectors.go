package security

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// requirement is one condition of a label selector.
type requirement struct {
	key, operator string
	values        []string
}

func requirements(selector *tree.Node) (all []requirement) {
	labels := get(selector, "matchLabels")
	if tree.IsUnknown(labels) {
		all = append(all, requirement{key: text(labels)})
	}
	for key, value := range tree.Fields(labels) {
		all = append(all, requirement{key, "In", []string{text(value)}})
	}
	for _, e := range items(selector, "matchExpressions") {
		all = append(all, requirement{text(e, "key"), text(e, "operator"), sorted(texts(e, "values"))})
	}
	return all
}

func (r requirement) String() string {
	if len(r.values) == 0 {
		return r.key + " " + r.operator
	}
	return r.key + " " + r.operator + " (" + list(r.values) + ")"
}

// followsFrom reports whether all labels that meet the others meet this requirement too.
func (r requirement) followsFrom(others []requirement) bool {
	var excluded []string
	for _, other := range others {
		if other.key != r.key {
			continue
		}
		switch other.operator + " to " + r.operator {
		case "In to In":
			if len(without(other.values, r.values)) == 0 {
				return true
			}
		case "In to NotIn":
			if len(without(other.values, r.values)) == len(other.values) && !slices.ContainsFunc(other.values, isOpen) {
				return true
			}
		case "NotIn to NotIn":
			excluded = append(excluded, other.values...)
		case "In to Exists", "DoesNotExist to NotIn", r.operator + " to " + r.operator:
			return true
		}
	}
	return r.operator == "NotIn" && len(without(r.values, excluded)) == 0
}

// lostRequirements returns the conditions of an old selector that the next one does not keep up.
func lostRequirements(old, next *tree.Node) (lost []string) {
	kept := requirements(next)
	for _, r := range requirements(old) {
		if !r.followsFrom(kept) {
			lost = append(lost, r.String())
		}
	}
	return sorted(lost)
}

// mayMatch reports whether a selector matches labels, or could once their values are known.
func mayMatch(selector, labels *tree.Node) bool {
	return !slices.ContainsFunc(requirements(selector), func(r requirement) bool {
		value := get(labels, r.key)
		if tree.IsUnknown(value) || isOpen(r.key) || isOpen(r.operator) || slices.ContainsFunc(r.values, isOpen) {
			return false
		}
		matches := value != nil && (len(r.values) == 0 || slices.Contains(r.values, value.Value))
		return matches != (r.operator == "In" || r.operator == "Exists")
	})
}
