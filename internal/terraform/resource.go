// Package terraform writes objects as Terraform configuration.
package terraform

import (
	"github.com/vendorize/vendorize/internal/kube/status"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
)

// The resource types.
const (
	KubernetesManifest = "kubernetes_manifest"
	KubectlManifest    = "kubectl_manifest"
)

// Options hold for a whole output.
type Options struct {
	ResourceType string
	// ProviderAlias may be empty.
	ProviderAlias string
	Import        bool
	// ImportModule is the address at which the output is a child module, if it is one.
	ImportModule string
}

// Resource is an object with the way in which Terraform is to manage it.
type Resource struct {
	Root  *tree.Node
	ID    object.ID
	Stage object.Stage
	// Name is the second label of its block, and FormerNames those it had before, oldest first.
	Name        string
	FormerNames []string

	Computed       []tree.Path
	FieldManager   string
	ForceConflicts bool
	// Wait has its fields' paths in Terraform's spelling.
	Wait           *config.Wait
	PreventDestroy bool
	// Schemaless holds the schemaless paths that the object uses, and whether a change there replaces it.
	Schemaless map[string]bool
	Status     *status.Relocated
}

// ComputedFields returns the value for computed_fields, or nil to leave it unset.
// Setting it discards the provider's defaults, so they are repeated.
func (r *Resource) ComputedFields() []string {
	if len(r.Computed) == 0 && r.Status == nil {
		return nil
	}
	fields := []string{"metadata.annotations", "metadata.labels"}
	if r.Status != nil {
		fields = append(fields, creationSignal)
	}
	return appendNew(fields, r.Computed, tree.Path.String)
}

// appendNew appends the spelling of each path that the list does not have yet.
func appendNew(list []string, paths []tree.Path, spell func(tree.Path) string) []string {
	seen := map[string]bool{}
	for _, text := range list {
		seen[text] = true
	}
	for _, path := range paths {
		if text := spell(path); !seen[text] {
			list, seen[text] = append(list, text), true
		}
	}
	return list
}

func (o Options) providerName() string {
	if o.ResourceType == KubectlManifest {
		return "kubectl"
	}
	return "kubernetes"
}

func (o Options) provider() string { return o.providerName() + "." + o.ProviderAlias }

func (o Options) address(name string) string { return o.ResourceType + "." + name }
