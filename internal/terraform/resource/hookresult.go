package resource

import (
	"cmp"
	"fmt"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// A wait cannot fail early, and a resource whose wait has ended stays in the state as a success. So the wait is for the hook's end,
// and one helper then fails the apply and leaves a mark in the cluster. Another, which comes before the hook, sees that mark
// as drift at the next plan, and so has the hook replaced. A data source could not do that: below a module's depends_on its
// result is often unknown, which would run a hook again that has succeeded.
const markHelperType, retrySuffix, resultSuffix = "kubernetes_annotations", "_retry", "_result"

// AgainSuffix ends the name of a hook's second resource. No name that is made from an object has a hyphen.
const AgainSuffix = "-again"

// ending says where a Job or a Pod shows how it has ended.
type ending struct{ field, success, failure string }

func endingOf(id object.ID) ending {
	if id.GroupKind() == object.Job { // Since Kubernetes 1.31 the first condition announces the last.
		return ending{"status.conditions[0].type", "Complete|SuccessCriteriaMet", "Failed|FailureTarget"}
	}
	return ending{"status.phase", "Succeeded", "Failed"}
}

// HookWait returns what the resource of a Job or a Pod waits for: its end if its result is checked, and otherwise its success.
func (r *Resource) HookWait() *Wait {
	switch end := endingOf(r.ID); {
	case r.Checked:
		return &Wait{Fields: map[string]string{end.field: "^(" + end.success + "|" + end.failure + ")$"}}
	case r.ID.GroupKind() == object.Job:
		return &Wait{Conditions: []Condition{{Type: "Complete", Status: "True"}}}
	default:
		return &Wait{Fields: map[string]string{end.field: "^" + end.success + "$"}}
	}
}

// ResultAddress returns, under one of a hook's names, the address that has been applied only once the hook has succeeded.
func (r *Resource) ResultAddress(name string) string {
	if r.Checked {
		return markHelperType + "." + name + resultSuffix
	}
	return r.Type.Name() + "." + name
}

func (r *Resource) retryTrigger() string {
	return markHelperType + "." + r.Name + retrySuffix + ".annotations"
}

func (r *Resource) writeResultBlocks(w *hcl.Writer) {
	namespace, mark, end := cmp.Or(r.ID.Namespace, "default"), Suffixed("failed-hook", r.Name+" "+r.ID.Key()), endingOf(r.ID)
	target := func(apiVersion, kind, name string) {
		r.writeProvider(w)
		w.Gap()
		w.Attributes(tree.Texts("api_version", apiVersion, "kind", kind))
		w.Block("metadata", func() { w.Attributes(tree.Texts("name", name, "namespace", namespace)) })
	}
	helper := func(suffix string, annotations *tree.Node, rest func(), comment string) {
		w.Block(fmt.Sprintf("resource %q %q", markHelperType, r.Name+suffix), func() {
			target("v1", "ServiceAccount", "default") // which every namespace has
			w.Gap()
			w.Attributes(tree.Map(tree.Field{Key: "field_manager", Value: tree.String("vendorize-" + mark)}, tree.Field{Key: "annotations", Value: annotations}))
			rest()
		}, comment)
	}
	helper(retrySuffix, tree.Map(), func() {
		if len(r.DependsOn) > 0 {
			w.Attribute("depends_on", hcl.Expressions(r.DependsOn))
		}
	}, "Removes the mark of a failed run, which has Terraform run the hook again.")
	w.Block(fmt.Sprintf(`data "kubernetes_resource" %q`, r.Name), func() {
		r.writeCount(w)
		target(r.ID.APIVersion, r.ID.Kind, r.ID.Name)
		w.Attribute("depends_on", hcl.Expressions([]string{r.Address()}))
	})
	marks := hcl.Expressionf(`{ for run in data.kubernetes_resource.`+r.Name+`[*].object : %s => try(run.metadata.uid, "gone") if !can(regex(%s, run.`+end.field+`)) }`,
		tree.String("vendorize.dev/"+mark), tree.String("^("+end.success+")$"))
	helper(resultSuffix, marks, func() {
		logs := shell.Join(r.ID.KubectlArguments("logs"))
		w.Block("lifecycle", func() {
			w.Block("postcondition", func() {
				w.Line("# The time is unknown in a plan, which therefore goes on to the retry.")
				w.Attributes(tree.Map(
					tree.Field{Key: "condition", Value: hcl.Expression(`try(length(self.annotations), 0) == 0 || timestamp() == ""`)},
					tree.Field{Key: "error_message", Value: tree.String("The hook " + r.ID.String() + " has failed, so nothing that follows it was applied. `kubectl " + logs + "` may show why. The next apply runs it again.")},
				))
			})
		})
	}, "Stops the apply if the hook has failed, and leaves a mark of that.")
}
