package resource

import (
	"fmt"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// The helpers of a release.
const installSuffix, trackedSuffix, revisionSuffix = "_first_install", "_first_revision", "_revision"

// Install describes the helpers that keep the history of a chart's release in each state.
// One configuration can then install the release in a new cluster, and upgrade it in another.
type Install struct {
	Release, Digest string
	// Hooks holds the keys of the objects that a first install runs, and nothing else does.
	Hooks []string
	// Revision is zero if no block asks whether the release has been upgraded.
	Revision memory.Revision
	// Variables are those whose change is an upgrade.
	Variables []string
	// Adopts reports whether a new state finds the release in the cluster.
	Adopts bool
}

func releaseHelper(release, suffix string) string {
	label := "release_" + Underscored(release)
	if strings.Contains(release, ".") { // or a.b and a-b would share a label
		label = Suffixed(label, release)
	}
	return label + suffix
}

func releaseInput(release, suffix string) *tree.Node {
	return hcl.Expression("terraform_data." + releaseHelper(release, suffix) + ".input")
}

// LastAddress returns that of the helper which depends on the release's others.
func (i *Install) LastAddress() string {
	if i.Revision.Digest == "" {
		return "terraform_data." + releaseHelper(i.Release, installSuffix)
	}
	return "terraform_data." + releaseHelper(i.Release, revisionSuffix)
}

// InstallBlocks returns the helpers' blocks. Others read their input, which is known in the plan that creates them, whereas their output is not.
func InstallBlocks(installs []*Install) []byte {
	var w hcl.Writer
	for _, i := range installs {
		latch := func(suffix string, arguments *tree.Node, comments ...string) {
			w.Block(fmt.Sprintf(`resource "terraform_data" %q`, releaseHelper(i.Release, suffix)), func() {
				w.Attributes(arguments)
				w.Block("lifecycle", func() { w.Attribute("ignore_changes", hcl.Expressions([]string{"input"})) })
			}, comments...)
		}
		first, now := tree.Texts("release", i.Release, "digest", i.Digest), hcl.Expression("plantimestamp()")
		tree.Append(first, "planned", now)
		tree.Append(first, "hooks", tree.Strings(i.Hooks...))
		latch(installSuffix, tree.MapOf("input", first), "The state keeps the first value. As in Helm, an install hook that a later release adds runs only in new clusters.")
		if i.Revision.Digest == "" {
			continue
		}
		planned, atFirst, later := hcl.Expressionf("%s.planned", releaseInput(i.Release, installSuffix)), Installed, Upgraded.node()
		if i.Adopts {
			atFirst = Adopted
		}
		if !i.Revision.Upgraded {
			latch(trackedSuffix, tree.MapOf("input", hcl.Expressionf(`can(%s) ? "" : %s`, planned, now)), "Keeps a state that is older than the next block from taking this release for an upgrade.")
			later = hcl.Expressionf("%s == %s ? %s : %s", releaseInput(i.Release, trackedSuffix), now, Inherited.node(), later)
		}
		triggers := tree.Strings(i.Revision.Digest)
		if len(i.Variables) > 0 {
			triggers.Content = append(triggers.Content, hcl.Expressionf("sha256(jsonencode(%s))", tree.List(parallel.Map(i.Variables, hcl.Variable)...)))
		}
		arguments := tree.MapOf("triggers_replace", triggers)
		tree.Append(arguments, "input", hcl.Expressionf(`try(%s, "") == %s ? %s : %s`, planned, now, atFirst.node(), later))
		latch(revisionSuffix, arguments, "Is replaced at each change of the release, and says how the state came by that. Going back to the first release is an upgrade too.")
	}
	return w.Bytes()
}

// ReadReleases returns, by name, the digests and the revisions of the releases among blocks that were read back.
func ReadReleases(blocks []hcl.Block) (digests map[string]string, revisions map[string]memory.Revision) {
	digests, revisions = map[string]string{}, map[string]memory.Revision{}
	helpers := map[string]*tree.Node{}
	for _, block := range blocks {
		if block.Type == "resource" && len(block.Labels) == 2 && block.Labels[0] == "terraform_data" {
			helpers[block.Labels[1]] = block.Arguments
		}
	}
	for name, arguments := range helpers {
		if release := tree.Text(arguments, "input", "release"); strings.HasSuffix(name, installSuffix) {
			digests[release] = tree.Text(arguments, "input", "digest")
			if triggers := tree.Items(tree.Get(helpers[releaseHelper(release, revisionSuffix)], "triggers_replace")); len(triggers) > 0 {
				revisions[release] = memory.Revision{Digest: triggers[0].Value, Upgraded: helpers[releaseHelper(release, trackedSuffix)] == nil}
			}
		}
	}
	return digests, revisions
}
