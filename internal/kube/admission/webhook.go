// Package admission tells which webhooks the server calls for an object.
package admission

import (
	"cmp"
	"encoding/json"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Webhook is one mutating webhook.
type Webhook struct {
	Name string
	// Emitted marks one that is in the output, and InCluster one that pods of the cluster serve.
	Emitted, InCluster bool

	spec admissionv1.MutatingWebhook
}

// MutatingWebhooks returns the webhooks that the objects configure. One that cannot be read matches nothing.
func MutatingWebhooks(objects []*tree.Node, emitted bool) []Webhook {
	var webhooks []Webhook
	for _, root := range objects {
		if tree.Text(root, "kind") != "MutatingWebhookConfiguration" {
			continue
		}
		for _, item := range tree.Items(tree.Get(root, "webhooks")) {
			w := Webhook{Name: tree.Text(item, "name"), Emitted: emitted, InCluster: tree.Get(item, "clientConfig", "service") != nil}
			item = tree.Clone(item)
			tree.Delete(item, "clientConfig") // whose caBundle may be a placeholder
			if json.Unmarshal(tree.JSON(item), &w.spec) == nil {
				webhooks = append(webhooks, w)
			}
		}
	}
	return webhooks
}

// Matches reports whether the server may call the webhook when a custom resource is applied.
// The definition may be nil. A namespace's labels and match conditions are taken to match.
func (w Webhook) Matches(root *tree.Node, definition *crd.Definition) bool {
	id := object.Identify(root)
	guessed, _ := meta.UnsafeGuessKindToResource(id.GroupKind().WithVersion(id.Version()))
	plural := guessed.Resource
	if definition != nil {
		plural = cmp.Or(tree.Text(definition.Root, "spec", "names", "plural"), plural)
	}
	anyVersion := w.spec.MatchPolicy == nil || *w.spec.MatchPolicy != admissionv1.Exact
	return w.selects(root) && slices.ContainsFunc(w.spec.Rules, func(rule admissionv1.RuleWithOperations) bool {
		return lists(rule.Operations, admissionv1.Create, admissionv1.Update) && lists(rule.APIGroups, guessed.Group) &&
			(anyVersion || lists(rule.APIVersions, id.Version())) && lists(rule.Resources, plural, plural+"/*", "*/*")
	})
}

func (w Webhook) selects(root *tree.Node) bool {
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(w.spec.ObjectSelector, &metav1.LabelSelector{}))
	own := labels.Set{}
	for key, value := range tree.Fields(tree.Get(root, "metadata", "labels")) {
		own[key] = value.Value
	}
	return err == nil && selector.Matches(own)
}

func lists[T ~string](list []T, wanted ...T) bool {
	return slices.ContainsFunc(list, func(item T) bool { return item == "*" || slices.Contains(wanted, item) })
}
