// Package admission tells which services the server calls, and for which objects.
package admission

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/label"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// The kinds that configure webhooks.
var (
	Mutating   = object.GroupKind{Group: "admissionregistration.k8s.io", Kind: "MutatingWebhookConfiguration"}
	Validating = object.GroupKind{Group: "admissionregistration.k8s.io", Kind: "ValidatingWebhookConfiguration"}
)

// IsConfiguration reports whether an object configures webhooks.
func IsConfiguration(id object.ID) bool {
	return id.GroupKind() == Mutating || id.GroupKind() == Validating
}

// Webhook is one admission webhook.
type Webhook struct {
	Name string
	// FailsClosed marks one without whose answer the server refuses a request.
	FailsClosed bool

	spec                *tree.Node
	objects, namespaces labels.Selector
}

// Webhooks returns those of a configuration, in order.
func Webhooks(configuration *tree.Node) (webhooks []Webhook) {
	for _, item := range tree.Items(tree.Get(configuration, "webhooks")) {
		webhooks = append(webhooks, Webhook{
			Name: tree.Text(item, "name"), FailsClosed: tree.Text(item, "failurePolicy") != "Ignore", spec: item,
			objects: label.Selector(tree.Get(item, "objectSelector")), namespaces: label.Selector(tree.Get(item, "namespaceSelector")),
		})
	}
	return webhooks
}

// Cluster is what is known of the place where webhooks are called.
type Cluster struct {
	definitions crd.Index
	namespaces  map[string]labels.Set
}

// NewCluster learns the labels of the Namespaces among some objects.
func NewCluster(objects []*tree.Node, definitions crd.Index) Cluster {
	c := Cluster{definitions, map[string]labels.Set{}}
	for _, root := range objects {
		if id := object.Identify(root); id.GroupKind() == object.Namespace {
			c.namespaces[id.Name] = label.Of(root)
		}
	}
	return c
}

// Calls reports whether the server may call a webhook when an object is applied. Match conditions are taken to match.
func (c Cluster) Calls(w Webhook, root *tree.Node) bool {
	id := object.Identify(root)
	return c.hasRuleFor(w, id) && w.objects.Matches(label.Of(root)) && c.maySelect(w.namespaces, id.Namespace)
}

func (c Cluster) hasRuleFor(w Webhook, id object.ID) bool {
	rules := tree.Items(tree.Get(w.spec, "rules"))
	if len(rules) == 0 { // which its operator writes once it runs, for its custom resources
		return !builtin.Is(id.GroupKind())
	}
	plural := builtin.Plural(id)
	if definition := c.definitions[id.GroupKind()]; definition != nil {
		plural = cmp.Or(tree.Text(definition.Root, "spec", "names", "plural"), plural)
	}
	anyVersion := tree.Text(w.spec, "matchPolicy") != "Exact"
	return slices.ContainsFunc(rules, func(rule *tree.Node) bool {
		return builtin.RuleLists(rule, "apiGroups", id.GroupKind().Group) && builtin.RuleLists(rule, "operations", "CREATE", "UPDATE") &&
			(anyVersion || builtin.RuleLists(rule, "apiVersions", id.Version())) && builtin.RuleLists(rule, "resources", plural, plural+"/*", "*/*")
	})
}

// maySelect goes by the labels that are known, since anyone may add others to a namespace.
func (c Cluster) maySelect(selector labels.Selector, namespace string) bool {
	known := labels.Merge(c.namespaces[namespace], labels.Set{corev1.LabelMetadataName: namespace})
	requirements, _ := selector.Requirements()
	return namespace == "" || !slices.ContainsFunc(requirements, func(r labels.Requirement) bool { return known.Has(r.Key()) && !r.Matches(known) })
}
