package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/change"
	"github.com/vendorize/vendorize/internal/pipeline/render"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// warnOfSkippedHooks says, for each phase, how to run the hooks that Helm would run at this upgrade and the apply will not.
func (n *Normalized) warnOfSkippedHooks(in Input, changes []*change.Change, notes *report.Notes) {
	for _, phase := range [][2]string{{hook.PreUpgrade, "before you apply"}, {hook.PostUpgrade, "after you apply"}} {
		skipped := slices.DeleteFunc(slices.Clone(n.ledger.UpgradeHooks), func(root *tree.Node) bool {
			return !hook.Read(root).Has(phase[0]) || !isUpgraded(n.ledger.Of(root).Release, in.Memory, changes)
		})
		if len(skipped) == 0 {
			continue
		}
		slices.SortStableFunc(skipped, func(a, b *tree.Node) int {
			return cmp.Or(cmp.Compare(hook.Read(a).Weight, hook.Read(b).Weight), cmp.Compare(object.Identify(a).Name, object.Identify(b).Name))
		})
		command, advice := renderCommand(in, n.ledger.Of(skipped[0]).Release)
		notes.Add(filters.Warning, report.RuleHooks, skipped[len(skipped)-1],
			fmt.Sprintf("the release has changed, and the apply skips its %s, which Helm would run now", report.Count(len(skipped), phase[0]+" hook")),
			fmt.Sprintf("%s, run `render() { %s \"$@\"; }; %s`%s", phase[1], command, strings.Join(hookCommands(skipped), " && "), advice))
	}
}

// isUpgraded reports whether the earlier output held another rendering of a release. Without a digest on record, the objects have to tell.
func isUpgraded(release *facts.Release, earlier memory.Memory, changes []*change.Change) bool {
	if digest, known := earlier.Releases[release.Name]; known {
		return digest != release.Digest
	}
	return slices.ContainsFunc(changes, func(c *change.Change) bool {
		return c.Before != nil && c.After != nil && c.After.Facts.Release == release && !c.Unchanged()
	})
}

// hookCommands applies what the hooks need, and then runs those that run, one at a time.
func hookCommands(hooks []*tree.Node) []string {
	var commands, needed []string
	for _, root := range hooks {
		id, h := object.Identify(root), hook.Read(root)
		selection := "render --include " + shell.Quote(id.String())
		if strings.HasSuffix(id.Name, "-"+h.Phase()) { // a name that a rule may have given, after the selectors were matched
			selection = "render --include " + shell.Quote(id.Kind) + " | vendorize fetch - --include " + shell.Quote(id.String())
		}
		wait := append([]string{"kubectl"}, append(id.KubectlArguments("wait"), "--timeout=10m", "--for=condition=Complete")...)
		if id.GroupKind() == hook.Pod {
			wait[len(wait)-1] = "--for=jsonpath={.status.phase}=Succeeded"
		}
		switch {
		case id.Name == "":
			commands = append(commands, selection+" --exclude "+shell.Quote(id.Kind+"/?*")+" | kubectl create -f -")
		case h.Runs:
			commands = append(commands, selection+" | kubectl replace --force -f -", shell.Join(wait))
		default:
			needed = append(needed, "--include", id.String())
		}
	}
	if len(needed) > 0 {
		commands = slices.Insert(commands, 0, "render "+shell.Join(needed)+" | kubectl apply --server-side -f -")
	}
	return slices.Compact(commands)
}

// renderCommand returns a command that prints a release as YAML, and what the user must add to it.
// It repeats no credential and no value, since findings end up in logs.
func renderCommand(in Input, release *facts.Release) (command, advice string) {
	spec, words := in.Spec, []string{"vendorize", "fetch"}
	flag := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, name, value)
			}
		}
	}
	var client fetch.Client
	for i, source := range in.Sources {
		if render.IsChart(source) && i < len(spec.Sources) {
			address, _ := client.Identify(spec.Sources[i])
			words = append(words, address)
		}
	}
	for _, source := range spec.With {
		address, _ := client.Identify(source)
		flag("--with", address)
	}
	flag("--release", release.Name)
	flag("--namespace", spec.Namespace)
	flag("--kube-version", string(spec.KubeVersion))
	flag("--api-versions", spec.Helm.APIVersions...)
	flag("--values", spec.Helm.ValuesFiles...)
	flag("--skip", report.RuleHooks)
	command = shell.Join(words)
	if len(spec.Helm.Values)+len(spec.Helm.Set) > 0 {
		command += ` --values "${VALUES:?}"`
		advice = "; first set VALUES to a file with the values that you gave inline or with --set, which may be secret and are not repeated here"
	}
	if len(spec.Patches)+len(spec.Images)+len(spec.Registries) > 0 {
		advice += "; the command does not apply your patches, images and registries"
	}
	return command, advice
}
