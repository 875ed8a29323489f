package resource

import (
	"fmt"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

const installSuffix = "_first_install"

// Install is a helper that keeps, in each state, what a chart's release was when that state first had it.
// One configuration can then run a hook in a new cluster, and pass over it in one that is upgraded or adopted.
type Install struct {
	// Label starts its resource name.
	Label           string
	Release, Digest string
	// Hooks holds the keys of the objects that a first install runs, and nothing else does.
	Hooks []string
}

func (i *Install) name() string { return i.Label + installSuffix }

// InstallBlocks returns the helpers' blocks.
func InstallBlocks(installs []*Install) []byte {
	var w hcl.Writer
	for _, i := range installs {
		w.Block(fmt.Sprintf(`resource "terraform_data" %q`, i.name()), func() {
			input := tree.Texts("release", i.Release, "digest", i.Digest)
			tree.Append(input, "hooks", tree.Strings(i.Hooks...))
			w.Attribute("input", input)
			w.Block("lifecycle", func() { w.Attribute("ignore_changes", hcl.Expressions([]string{"input"})) })
		}, "The state keeps the first value. As in Helm, an install hook that a later release adds runs only in new clusters.")
	}
	return w.Bytes()
}

// Releases returns, by name, the digests of the releases among blocks that were read back.
func Releases(blocks []hcl.Block) map[string]string {
	digests := map[string]string{}
	for _, block := range blocks {
		if block.Type == "resource" && len(block.Labels) == 2 && block.Labels[0] == "terraform_data" && strings.HasSuffix(block.Labels[1], installSuffix) {
			digests[tree.Text(block.Arguments, "input", "release")] = tree.Text(block.Arguments, "input", "digest")
		}
	}
	return digests
}

// writeCount reads the helper's input, which is known in the plan that creates it, whereas its output is not.
func (r *Resource) writeCount(w *hcl.Writer) {
	w.Attribute("count", hcl.Expressionf("contains(%s, %s) ? 1 : 0", hcl.Expression("terraform_data."+r.OnlyAt.name()+".input.hooks"), tree.String(r.ID.Key())))
	w.Gap()
}

// InstanceAddress is FullAddress for an import block, which must name one instance.
func (r *Resource) InstanceAddress() string {
	if r.OnlyAt != nil {
		return r.FullAddress() + "[0]"
	}
	return r.FullAddress()
}
