package format

import (
	"fmt"
	"slices"
	"strings"

	release "helm.sh/helm/v4/pkg/release/v1"

	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/manifest/emit"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// UninstallFolder holds the manifests of a chart's delete hooks.
const UninstallFolder = "uninstall/"

func hookFile(position int, h plan.DeleteHook) string {
	return UninstallFolder + resource.FileName(fmt.Sprintf("%02d_%s", position+1, resource.BaseName(h.ID)), ".json")
}

func uninstallFiles(p *plan.Plan) (files []File) {
	for i, h := range p.DeleteHooks {
		files = append(files, File{hookFile(i, h), emit.JSON(p.StandIns.In(h.Root))})
	}
	return files
}

// uninstallSteps returns the commands that do what `helm uninstall` would, or "" if `terraform destroy` alone does that.
func uninstallSteps(p *plan.Plan) string {
	var forget []string
	for _, o := range p.Objects {
		if o.Kept && !o.Limits().CanKeep {
			addresses := parallel.Map(o.Addresses(o.Name), func(address string) string { return resource.InModule(o.Module, address) })
			forget = append(forget, shell.Join(append([]string{"terraform", "state", "rm"}, addresses...)))
		}
	}
	commands := slices.Concat(hookCommands(p, release.HookPreDelete), forget, []string{"terraform destroy"}, hookCommands(p, release.HookPostDelete))
	if len(commands) == 1 {
		return ""
	}
	text := "To uninstall, run these commands."
	if len(forget) > 0 {
		text += " The chart wants some objects to outlive it, so they must leave the state first.\nIn a child module, put `module.NAME.` in front of each address."
	}
	if len(p.DeleteHooks) > 0 {
		text += " Terraform cannot create an object while it destroys, so the chart's delete hooks are in\n`" + UninstallFolder +
			"`. Run kubectl in this folder, with the cluster's context, and make sure that the hooks' namespace exists."
	}
	if slices.ContainsFunc(p.DeleteHooks, func(h plan.DeleteHook) bool { return len(hcl.VariablesIn(h.Root))+len(hcl.ResourcesIn(h.Root)) > 0 }) {
		text += "\nSome of those files have expressions, written as `${...}`. Before you start, replace each with the value that `terraform console` gives for it."
	}
	if slices.ContainsFunc(p.DeleteHooks, func(h plan.DeleteHook) bool { return h.Condition != "" }) {
		text += "\nA command that starts with `#` is only for some values of the variables. Run it if the condition at its end holds for yours."
	}
	return text + "\n\n    " + strings.Join(commands, "\n    ")
}

// hookCommands runs the hooks of one event in turn, and then deletes those that Helm would.
func hookCommands(p *plan.Plan, event release.HookEvent) (commands []string) {
	var cleanUp []string
	for i, h := range p.DeleteHooks {
		if !h.Has(event) || h.InOutput && !h.Runs && event == release.HookPreDelete {
			continue
		}
		file := "--filename=" + hookFile(i, h)
		wait := "kubectl wait --timeout=10m --for=condition=Complete"
		if h.ID.GroupKind() == hook.Pod {
			wait = "kubectl wait --timeout=10m --for=jsonpath={.status.phase}=Succeeded"
		}
		line := func(command string) string {
			if h.Condition == "" {
				return command
			}
			return "# " + command + " # if " + h.Condition
		}
		switch {
		case h.ID.Name == "":
			commands = append(commands, line("kubectl create "+file+" --output=json | "+wait+" --filename=-"))
			continue
		case h.Runs:
			commands = append(commands, line("kubectl replace --force "+file), line(wait+" "+file))
		default:
			commands = append(commands, line("kubectl apply "+file))
		}
		if h.Deleted {
			cleanUp = slices.Insert(cleanUp, 0, line("kubectl delete --ignore-not-found "+file))
		}
	}
	return append(commands, cleanUp...)
}
