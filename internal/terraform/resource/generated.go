package resource

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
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
	// Confidential marks a password or a key, which no plan should print, and Hashed a password whose hash is used.
	Confidential, Hashed bool
	// Adopted marks a password that a state may have taken from the cluster. Live says where from, in the output that adopts it.
	Adopted bool
	Live    *LiveValue
}

// HashAttribute is the one that has a password's hash.
const HashAttribute = "bcrypt_hash"

// Reference returns the attribute that holds a password.
func (g Generated) Reference() string {
	switch {
	case IsHiddenUUID(g.Address):
		return g.Address + ".hex"
	case strings.HasPrefix(g.Address, "random_bytes."):
		return g.Address + ".base64"
	}
	return g.Address + ".result"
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

// DigestType is that of a resource whose keepers hold a digest: a password's hash, whose salt the state must keep, or one of many values.
const DigestType = "random_id"

// SaltedKey is the one of those keepers that Terraform would work out anew at each plan.
const SaltedKey = "hash"

// IsDigest reports whether the resource at an address has the [DigestType].
func IsDigest(address string) bool { return strings.HasPrefix(address, DigestType+".") }

// IsPassword reports whether the resource at an address makes random text.
func IsPassword(address string) bool {
	return strings.HasPrefix(address, "random_") && !IsDigest(address)
}

// IsKey reports whether the resource at an address makes a private key.
func IsKey(address string) bool { return strings.HasPrefix(address, "tls_private_key.") }

// The id of a random_uuid is its value, which every plan prints. So a secret UUID is made from random bytes.
const printedUUIDPrefix, hiddenUUIDPrefix, hiddenUUIDSuffix = "random_uuid.", "random_bytes.", "-uuid"

// IsPrintedUUID reports whether an address is that of a random_uuid.
func IsPrintedUUID(address string) bool { return strings.HasPrefix(address, printedUUIDPrefix) }

// HiddenUUID returns the address that takes the place of a random_uuid's.
func HiddenUUID(address string) string {
	return hiddenUUIDPrefix + strings.TrimPrefix(address, printedUUIDPrefix) + hiddenUUIDSuffix
}

// IsHiddenUUID reports whether an address is from [HiddenUUID].
func IsHiddenUUID(address string) bool { return strings.HasSuffix(address, hiddenUUIDSuffix) }

// PassedAs names the variable in which the first stage's module takes a generated value.
func PassedAs(address string) string { return strings.ReplaceAll(address, ".", "_") }

// GeneratedBlocks returns the blocks of the resources, and of what they keep from an adoption. aliases are those of the providers, by name.
func GeneratedBlocks(generated []Generated, checksums []*Checksums, aliases map[string]string) []byte {
	var w hcl.Writer
	standIns, declared := StandInsOf(generated), map[string]bool{}
	for _, g := range generated {
		g.writeLiveValue(&w, aliases)
		g.write(&w, standIns)
		declared[g.Address] = true
	}
	for _, g := range generated {
		if name := strings.TrimSuffix(strings.TrimPrefix(g.Address, hiddenUUIDPrefix), hiddenUUIDSuffix); IsHiddenUUID(g.Address) && !declared[printedUUIDPrefix+name] {
			w.Block(fmt.Sprintf(`resource "random_uuid" %q`, name), func() {
				w.Attribute("count", tree.Int(0))
				w.Block("lifecycle", func() { w.Attribute("prevent_destroy", tree.Bool(true)) })
			}, "Stops the plan of a state that has the value at this address, since it would change. Restore the earlier output, and regenerate over that.")
		}
	}
	if len(standIns) > 0 {
		values := tree.Map()
		for _, reference := range slices.Sorted(maps.Keys(standIns)) {
			tree.Append(values, standInName(reference), standIns[reference])
		}
		w.Block("locals", func() { w.Attributes(values) }, "The values as the objects get them. One that the state has adopted comes before the generated one.")
	}
	for _, c := range checksums {
		c.write(&w, standIns, aliases)
	}
	return w.Bytes()
}

func (g Generated) write(w *hcl.Writer, standIns StandIns) {
	resourceType, name, _ := strings.Cut(g.Address, ".")
	w.Block(fmt.Sprintf("resource %q %q", resourceType, name), func() {
		w.Attributes(standIns.In(g.Arguments))
		if g.Subject != nil {
			w.Block("subject", func() { w.Attribute("common_name", standIns.In(g.Subject)) })
		}
		// A password stays when a release asks for a longer one, and when one was imported.
		ignored := hcl.Expression("all")
		switch {
		case g.Adopted:
			w.Attribute("keepers", g.keepers())
		case g.RenewedBy != "":
			ignored = hcl.Expressions(tree.Keys(g.Arguments))
			w.Attribute("keepers", PerUpgrade(g.RenewedBy, tree.Null(), func(id *tree.Node) *tree.Node { return tree.MapOf("upgrade", id) }))
		case tree.Get(g.Arguments, "keepers", SaltedKey) != nil:
			ignored = hcl.Expressions([]string{`keepers["` + SaltedKey + `"]`})
		case !IsPassword(g.Address):
			return
		}
		w.Block("lifecycle", func() {
			if w.Attribute("ignore_changes", ignored); IsPassword(g.Address) {
				g.writeAdoptionCheck(w)
			}
		})
	})
}

// RenewalsOf returns the attributes that change with a generated value in an immutable Secret or ConfigMap, which no update can change.
func RenewalsOf(root *tree.Node, id object.ID) (attributes []string) {
	if !IsSealed(root) || id.APIVersion != "v1" {
		return nil
	}
	for _, reference := range hcl.ResourcesIn(tree.List(cmp.Or(tree.Get(root, "data"), tree.Null()), cmp.Or(tree.Get(root, "binaryData"), tree.Null()))) {
		if address := hcl.AddressOf(reference); IsDigest(address) {
			attributes = append(attributes, address+".id")
		} else if IsGenerated(address) {
			attributes = append(attributes, reference)
		}
	}
	return attributes
}
