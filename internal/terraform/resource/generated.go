package resource

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// GeneratedPrefix starts the name of each resource that makes a value for a chart.
const GeneratedPrefix = "chart_"

// Generated is a resource that makes a password, a key or a certificate once, where Helm would make one at each rendering.
type Generated struct {
	Address   string
	Arguments *tree.Node
	// Subject is a certificate's common name, or nil.
	Subject *tree.Node
	// Passed is the attribute that the first stage's module takes, if it needs one.
	Passed string
	// Places are where the value shows, and Holder and Path the first of them.
	Places []string
	Holder *tree.Node
	Path   tree.Path
	// Cosmetic marks a value that shows in annotations only, so that a new one does no harm.
	Cosmetic bool
	// RenewedBy names the release at each of whose upgrades the value is made anew, if it is there to restart pods.
	RenewedBy string
	// Doubtful marks one of several values in a text, of which it is not clear which earlier one it is.
	Doubtful bool
}

var generatingProviders = []Provider{
	{Name: "random", Source: "hashicorp/random", Version: ">= 3.6.0"}, // which brought random_bytes
	{Name: "tls", Source: "hashicorp/tls", Version: ">= 4.0.0"},
}

// GeneratingProviders returns the providers that some resources need.
func GeneratingProviders(generated []Generated) []Provider {
	return slices.DeleteFunc(slices.Clone(generatingProviders), func(provider Provider) bool {
		return !slices.ContainsFunc(generated, func(g Generated) bool { return strings.HasPrefix(g.Address, provider.Name+"_") })
	})
}

// IsGenerated reports whether an address is that of a [Generated].
func IsGenerated(address string) bool {
	resourceType, name, _ := strings.Cut(address, ".")
	return strings.HasPrefix(name, GeneratedPrefix) && tree.IsIdentifier(name) && tree.IsIdentifier(resourceType) &&
		slices.ContainsFunc(generatingProviders, func(provider Provider) bool { return strings.HasPrefix(resourceType, provider.Name+"_") })
}

// IsPassword reports whether the resource at an address makes random text, which Terraform can import.
func IsPassword(address string) bool { return strings.HasPrefix(address, "random_") }

// PassedAs names the variable in which the first stage's module takes a generated value.
func PassedAs(address string) string { return strings.ReplaceAll(address, ".", "_") }

// GeneratedBlocks returns the blocks of the resources.
func GeneratedBlocks(generated []Generated) []byte {
	var w hcl.Writer
	for _, g := range generated {
		resourceType, name, _ := strings.Cut(g.Address, ".")
		w.Block(fmt.Sprintf("resource %q %q", resourceType, name), func() {
			w.Attributes(g.Arguments)
			if g.Subject != nil {
				w.Block("subject", func() { w.Attribute("common_name", g.Subject) })
			}
			// A password stays when a release asks for a longer one, and when one was imported.
			ignored := hcl.Expression("all")
			if g.RenewedBy != "" {
				ignored = hcl.Expressions(tree.Keys(g.Arguments))
				w.Attribute("keepers", PerUpgrade(g.RenewedBy, tree.Null(), func(id *tree.Node) *tree.Node { return tree.MapOf("upgrade", id) }))
			}
			if IsPassword(g.Address) {
				w.Block("lifecycle", func() { w.Attribute("ignore_changes", ignored) })
			}
		})
	}
	return w.Bytes()
}
