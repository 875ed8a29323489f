package e2e

import (
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// hookedRelease is the chart in testdata/hooks, in a namespace of its own.
type hookedRelease struct {
	*stack.Workspace
	t         *testing.T
	cluster   *stack.Cluster
	namespace string
	flags     []string
}

func newHookedRelease(t *testing.T, cluster *stack.Cluster, resourceType string) hookedRelease {
	namespace := strings.ReplaceAll(resourceType, "_", "-")
	cluster.CreateNamespaces(namespace)
	return hookedRelease{cluster.NewWorkspace(), t, cluster, namespace, []string{
		absolute(t, "testdata/hooks"), "--release", "shop", "--namespace", namespace, "--kube-version", "1.34", "--resource-type", resourceType,
	}}
}

func (r hookedRelease) generate(flags ...string) {
	r.t.Helper()
	r.Generate(append(flags, r.flags...)...)
}

// tasksOf returns what ran during work, each with the tag that the release's ordinary object had at its end.
func (r hookedRelease) tasksOf(work func()) string {
	var ran []string
	r.cluster.RunningTasks(func(tasks []stack.Task) {
		var names []string
		for _, task := range tasks {
			names = append(names, task.Name)
		}
		tag := r.cluster.Kubectl("get", "-n", r.namespace, "configmap/app", "-o", "jsonpath={.data.tag}").Try(r.t).Stdout
		ran = append(ran, strings.Join(names, "+")+"@"+tag)
	}, work)
	return strings.Join(ran, " ")
}

func (r hookedRelease) wantApplyToRun(what, want string) {
	r.t.Helper()
	wantEqual(r.t, what, r.tasksOf(func() { r.Apply() }), want)
}

func TestHooksAreStepsOfTheApply(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	for _, resourceType := range []string{"kubernetes_manifest", "kubectl_manifest", "helm_release"} {
		t.Run(resourceType, func(t *testing.T) {
			r := newHookedRelease(t, cluster.For(t), resourceType)
			r.generate()
			r.Init()
			r.wantApplyToRun("the install", "migrate@ init@ verify@1")
			r.generate("--values", temporary(t, `{tag: "2", seed: true}`))
			r.wantApplyToRun("the upgrade", "migrate@1 backup@1 verify@2")
			r.WantEmptyPlan()
		})
	}
}

func TestHooksOfAnAdoptedRelease(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	r := newHookedRelease(t, stack.NewCluster(t), "kubernetes_manifest")
	helm := r.cluster.Helm("install", "shop", r.flags[0], "-n", r.namespace, "--no-hooks")
	helm.Run(t) // which leaves what the hooks' deletion policy would
	r.generate("--import", "--force-conflicts")
	r.Init()
	r.wantApplyToRun("the adoption", "migrate@1 verify@1")
	r.generate("--force-conflicts")
	r.WantEmptyPlan()

	r.generate("--force-conflicts", "--values", temporary(t, `{tag: "2", seed: true}`))
	r.wantApplyToRun("the first upgrade", "migrate@1 backup@1 verify@2")

	// The same module, with a state that is empty.
	r.Command("destroy", "-auto-approve").Run(t)
	r.wantApplyToRun("a new install", "migrate@ init@ seed@ verify@2")
}
