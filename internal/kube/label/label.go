// Package label reads labels and label selectors.
package label

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Of returns the labels of an object or of a template.
func Of(root *tree.Node) labels.Set {
	set := labels.Set{}
	for key, value := range tree.Fields(tree.Get(root, "metadata", "labels")) {
		set[key] = value.Value
	}
	return set
}

// Selector reads a selector. One that is missing selects everything, and one that cannot be read selects nothing.
func Selector(n *tree.Node) labels.Selector {
	var typed metav1.LabelSelector
	if n == nil || json.Unmarshal(tree.JSON(n), &typed) == nil {
		if selector, err := metav1.LabelSelectorAsSelector(&typed); err == nil {
			return selector
		}
	}
	return labels.Nothing()
}
