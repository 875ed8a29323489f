package admission

import (
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

var clientPaths = map[string][]tree.Path{
	"apiextensions.k8s.io":         {tree.MustParsePath("spec.conversion.webhook.clientConfig"), tree.MustParsePath("spec.conversion.webhookClientConfig")},
	"apiregistration.k8s.io":       {tree.MustParsePath("spec")},
	"admissionregistration.k8s.io": {tree.MustParsePath("webhooks[*].clientConfig")},
}

// Clients returns the parts of a webhook configuration, a CRD or an APIService that say how the server
// calls a service. Each has a service or a URL, and may have a caBundle.
func Clients(root *tree.Node) (clients []tree.Match) {
	for _, path := range clientPaths[object.Identify(root).GroupKind().Group] {
		clients = append(clients, tree.Find(root, path)...)
	}
	return clients
}

// ServiceOf returns the Service that a client calls, if it calls one.
func ServiceOf(client tree.Match) (service object.ID, callsOne bool) {
	reference := tree.Get(client.Value, "service")
	return object.ID{APIVersion: "v1", Kind: "Service", Namespace: tree.Text(reference, "namespace"), Name: tree.Text(reference, "name")}, tree.IsMap(reference)
}

// Injection reports whether an object's annotations ask an injector for a caBundle. The source may be the NAMESPACE/NAME of what has it.
func Injection(root *tree.Node) (source string, asksForIt bool) {
	for key, value := range tree.Fields(tree.Get(root, "metadata", "annotations")) {
		// Such as cert-manager.io/inject-ca-from and service.beta.openshift.io/inject-cabundle.
		if _, name, _ := strings.Cut(key, "/"); (strings.HasPrefix(name, "inject-ca") || name == "inject-apiserver-ca") && value.Value != "false" {
			return value.Value, true
		}
	}
	return "", false
}
