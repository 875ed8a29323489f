package resource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// An import would print a password, so an adopted one goes into the keepers of the resource that would have made it. The resource
// ignores their later changes, so the state keeps the value once the module no longer reads the cluster, until the resource is replaced.
const adoptedKey, adoptedHashKey = "adopted", "adopted_hash"

// LiveValue is the key of a Secret from which an adoption reads a password.
type LiveValue struct {
	Secret object.ID
	Key    string
	// Written is the expression that the output has for that key.
	Written *tree.Node
}

// ReadsCluster reports whether a type's provider has the data sources that an adoption needs.
func ReadsCluster(t Type) bool { return t.Provider().Name == officialProvider.Name }

func writeDataSource(w *hcl.Writer, sourceType, name string, id object.ID, aliases map[string]string, arguments *tree.Node) {
	w.Block(fmt.Sprintf("data %q %q", sourceType, name), func() {
		(&Resource{Type: DefaultType(), ProviderAlias: aliases[officialProvider.Name]}).writeProvider(w)
		w.Gap()
		w.Attributes(arguments)
		w.Block("metadata", func() { w.Attributes(tree.Texts("name", id.Name, "namespace", cmp.Or(id.Namespace, "default"))) })
	}, "Is read only for the adoption.")
}

func (g Generated) writeLiveValue(w *hcl.Writer, aliases map[string]string) {
	if g.Live == nil {
		return
	}
	name := PassedAs(g.Address)
	writeDataSource(w, SecretType().Name(), name, g.Live.Secret, aliases, tree.MapOf("binary_data", tree.Texts(g.Live.Key, "")))
	// Where the read waits for the apply, the plan has the empty text that asks for the key. The id makes that unknown.
	source := "data." + SecretType().Name() + "." + name
	entry := hcl.Expressionf("sensitive(try("+source+`.id == "" ? "" : `+source+`.binary_data[%s], ""))`, tree.String(g.Live.Key))
	w.Block("locals", func() { w.Attribute(name+liveSuffix, entry) })
}

const liveSuffix = "_live"

// liveData returns the Secret's entry, which is empty if the cluster has none, and the password in it.
func (g Generated) liveData() (entry, password *tree.Node) {
	entry = hcl.Expression("local." + PassedAs(g.Address) + liveSuffix)
	_, password = hcl.Inverse(g.Live.Written, entry)
	return entry, password
}

// keepers are empty where the cluster has no value, and the state then uses the generated one.
func (g Generated) keepers() *tree.Node {
	if g.Live == nil {
		return hcl.Expression("sensitive({})")
	}
	entry, password := g.liveData()
	kept := tree.MapOf(adoptedKey, password)
	if strings.HasPrefix(g.Address, "random_password.") { // A later release may hash it, and bcrypt takes 72 bytes at most.
		tree.Append(kept, adoptedHashKey, hcl.Expressionf("bcrypt(substr(%s, 0, 72))", password))
	}
	return hcl.Expressionf(`sensitive(%s == "" ? {} : %s)`, entry, kept)
}

func adoptedOr(resource, key string, made *tree.Node) *tree.Node {
	return hcl.Expressionf("sensitive(tostring(try("+resource+".keepers."+key+", %s)))", made)
}

func writePostcondition(w *hcl.Writer, condition *tree.Node, message string) {
	w.Block("postcondition", func() {
		w.Attributes(tree.Map(tree.Field{Key: "condition", Value: condition}, tree.Field{Key: "error_message", Value: tree.String(message)}))
	})
}

// writeAdoptionCheck stops a plan that would put a generated value in the place of the one that is in use.
func (g Generated) writeAdoptionCheck(w *hcl.Writer) {
	switch {
	case g.Live != nil: // The state may have the resource already, as after an apply that failed since the Secret exists.
		entry, password := g.liveData()
		writePostcondition(w, hcl.Expressionf(`%s == "" ? true : %s == %s`, entry, password, adoptedOr("self", adoptedKey, g.madeBy("self"))),
			"The state has another value than the cluster. To adopt the cluster's, apply with -replace="+g.Address+".")
	case g.Confidential && !g.Adopted:
		writePostcondition(w, hcl.Expression("!can(self.keepers."+adoptedKey+")"),
			"This state has adopted the value, and this output would change it. Restore the earlier output, and regenerate over that.")
	}
}

const checksumsSuffix = "-checksums"

// Checksums keeps the annotations that Helm gave a workload's pods, for as long as what they stand for stays the same.
// Helm worked them out from random values that it then threw away, so no expression can give them.
type Checksums struct {
	Object object.ID
	// Live holds the annotations that an adoption reads. It is empty in later outputs.
	Live []Placed
}

// Address is in users' state, so it must never change.
func (c *Checksums) Address() string {
	return "terraform_data." + Suffixed(GeneratedPrefix+BaseName(c.Object), c.Object.Key()) + checksumsSuffix
}

// ChecksumsIn returns the annotations of an object's pods that follow from generated values without showing a variable.
func ChecksumsIn(root *tree.Node) []Placed {
	return slices.DeleteFunc(Scalars(root), func(s Placed) bool {
		return !RestartsPods(s.Path) || len(hcl.ResourcesIn(s.Value)) == 0 ||
			slices.ContainsFunc(hcl.Slots(s.Value), func(slot hcl.Slot) bool { return strings.HasPrefix(slot.Reference, "var.") })
	})
}

const checksumOpening = "tostring(try(terraform_data." + GeneratedPrefix

func (c *Checksums) putIn(root *tree.Node) {
	if c == nil {
		return
	}
	for _, s := range ChecksumsIn(root) {
		tree.Replace(s.Value, hcl.WhenPresent(s.Value, func(own *tree.Node) *tree.Node {
			return hcl.Expressionf("tostring(try("+c.Address()+".input[%s][sha256(%s)], %s))", tree.String(s.Place), own, own)
		}))
	}
}

func takeChecksumOut(n *tree.Node) {
	if !strings.Contains(n.Value, checksumOpening) {
		return
	}
	tree.Replace(n, hcl.WhenPresent(n, func(value *tree.Node) *tree.Node {
		if strings.HasPrefix(value.Value, checksumOpening) {
			return hcl.LastArgument(hcl.LastArgument(value))
		}
		return value
	}))
}

func (c *Checksums) write(w *hcl.Writer, standIns StandIns, aliases map[string]string) {
	_, name, _ := strings.Cut(c.Address(), ".")
	input := tree.Map()
	for _, s := range c.Live {
		live, own := hcl.Expression("data.kubernetes_resource."+name+".object."+s.Path.String()), hcl.Disclosed(hcl.Expressionf("sha256(%s)", standIns.In(s.Value)))
		tree.Append(input, s.Place, hcl.Expressionf("try({ (%s) = %s }, {})", own, live))
	}
	if len(c.Live) > 0 {
		writeDataSource(w, "kubernetes_resource", name, c.Object, aliases, tree.Texts("api_version", c.Object.APIVersion, "kind", c.Object.Kind))
	}
	w.Block(fmt.Sprintf(`resource "terraform_data" %q`, name), func() {
		w.Attribute("input", input)
		w.Block("lifecycle", func() { w.Attribute("ignore_changes", hcl.Expressions([]string{"input"})) })
	}, "The state keeps the checksums that Helm gave the pods, so that they restart only when what a checksum stands for changes.")
}

// ReadAdopted returns the addresses of those blocks that hold what an adoption has read.
func ReadAdopted(blocks []hcl.Block) (addresses []string) {
	for _, block := range blocks {
		address := strings.Join(block.Labels, ".")
		keeps := IsGenerated(address) && IsPassword(address) && tree.Get(block.Arguments, "keepers") != nil && tree.Text(block.Arguments, "lifecycle", "ignore_changes") == "all"
		if block.Type == "resource" && (keeps || strings.HasSuffix(address, checksumsSuffix)) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}
