package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// chartUpgrade is a vendor's chart on its way from an older release, in two clusters: under Helm and as a module.
type chartUpgrade struct {
	name string
	// steps are those that a refusal asked for.
	steps []string
	// The columns of the table.
	applies, converges, keepsValues, keepsData, sameObjects, sameRuns, sameRollouts bool
}

// live is what is compared of a cluster.
type live struct {
	uids, templates, secrets map[string]string
}

func readLive(t *testing.T, cluster *stack.Cluster) live {
	l := live{map[string]string{}, map[string]string{}, map[string]string{}}
	cluster.AwaitControllers()
	for _, o := range stack.Parse(t, cluster.Kubectl("get", "crd,pvc,secrets,services,statefulsets,deployments,daemonsets", "--all-namespaces", "-o", "json").Run(t)) {
		name := stack.Name(o)
		if o.GetLabels()["owner"] == "helm" { // its own record
			continue
		}
		if template, found, _ := unstructured.NestedMap(o.Object, "spec", "template"); found {
			l.templates[name] = fmt.Sprint(template)
		}
		if o.GetKind() != "Deployment" && o.GetKind() != "DaemonSet" {
			l.uids[name] = string(o.GetUID())
		}
		data, _, _ := unstructured.NestedStringMap(o.Object, "data")
		for key, value := range data {
			l.secrets[name+" "+key] = value
		}
	}
	return l
}

// changed returns the keys that two maps have with different values.
func changed(before, after map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(key string) bool { return after[key] == "" || after[key] == before[key] })
}

func tasksOf(cluster *stack.Cluster, work func()) (ran []string) {
	cluster.RunningTasks(func(tasks []stack.Task) {
		for _, task := range tasks {
			ran = append(ran, task.Name)
		}
	}, work)
	return ran
}

func (u *chartUpgrade) judge(t *testing.T, older, chart, values string) {
	common := []string{"--values", values, "--namespace", chartNamespace}
	var helmRuns, helmRollouts []string
	var first, second []stack.Object
	t.Run("Helm", func(t *testing.T) {
		cluster := stack.NewClusterWithReadyPods(t)
		helm := func(args ...string) string { return cluster.Helm(append(args, common...)...).Run(t) }
		render := func() []stack.Object {
			return stack.Parse(t, helm("template", u.name, chart, "--is-upgrade", "--no-hooks", "--include-crds", "--kube-version", "1.34"))
		}
		first, second = render(), render()
		tasksOf(cluster, func() { helm("install", u.name, older, "--create-namespace") })
		before := readLive(t, cluster)
		// Helm leaves the upgrade of these to its user.
		apply := cluster.Kubectl("apply", "--server-side", "--force-conflicts", "-f", "-")
		if apply.Stdin = cluster.Helm("show", "crds", chart).Run(t); apply.Stdin != "" {
			apply.Run(t)
		}
		helmRuns = tasksOf(cluster, func() { helm("upgrade", u.name, chart) })
		helmRollouts = changed(before.templates, readLive(t, cluster).templates)
	})

	cluster := stack.NewClusterWithReadyPods(t)
	workspace := cluster.NewWorkspace()
	common = append(common, "--release", u.name, "--kube-version", "1.34")
	workspace.Generate(append(common, older)...)
	cluster.CreateNamespaces(undefinedNamespaces(first)...)
	tasksOf(cluster, workspace.Install)
	before := readLive(t, cluster)

	findings, targets := u.regenerate(t, workspace, append(common, chart))
	workspace.Init()
	actions := map[string]string{}
	runs := tasksOf(cluster, func() {
		for _, args := range append(targets, nil) {
			maps.Copy(actions, workspace.Apply(args...).Actions)
		}
	})
	u.applies = true
	after := readLive(t, cluster)

	holds := func(column *bool, what string, got, want []string) {
		if *column = slices.Equal(got, want); !*column {
			t.Errorf("%s: got %v, want %v", what, got, want)
		}
	}
	remade := slices.DeleteFunc(slices.Collect(maps.Keys(actions)), func(address string) bool {
		return !strings.Contains(address, ".chart_") || actions[address] == "create"
	})
	holds(&u.keepsValues, "the secret values that changed", append(remade, changed(before.secrets, after.secrets)...), nil)
	holds(&u.keepsData, "what was recreated", changed(before.uids, after.uids), nil)
	holds(&u.sameRuns, "the hooks that ran", runs, helmRuns)
	holds(&u.sameRollouts, "the workloads that rolled", changed(before.templates, after.templates), helmRollouts)
	err := cluster.Judge(stack.Release{Objects: cluster.WithLiveSecrets(first, second, chartNamespace), Namespace: chartNamespace, Findings: findings})
	if u.sameObjects = err == nil; err != nil {
		t.Errorf("the live objects are not Helm's:\n%v", err)
	}
	workspace.WantEmptyPlan()
	u.converges = true
}

// regenerate follows a refusal whose step is to apply the hooks first. It returns the arguments of the applies before the whole one.
func (u *chartUpgrade) regenerate(t *testing.T, workspace *stack.Workspace, args []string) (findings []stack.Finding, targets [][]string) {
	targets = [][]string{{"-target=module.crds"}}
	for _, f := range stack.ParseReport(t, workspace.TryGenerate(args...).Stderr) {
		if steps := hookFirst.FindStringSubmatch(f.Remedy); steps != nil {
			args, targets = append(args, "--accept", steps[1]), append(targets, strings.Fields(strings.ReplaceAll(steps[2], "'", "")))
			u.steps = append(u.steps, "hooks first")
		}
	}
	return workspace.Generate(args...), targets
}

var hookFirst = regexp.MustCompile("--accept (\\S+), and run `terraform apply ([^`]+)")

func printChartUpgrades(rows []*chartUpgrade) {
	word := map[bool]string{true: "yes", false: "no"}
	table := "| chart | applies | next plan empty | secret values stay | nothing recreated that holds data | Helm's objects | Helm's hooks ran | Helm's rollouts | steps |\n" + strings.Repeat("| --- ", 9) + "|\n"
	passed := 0
	for _, r := range rows {
		columns := []bool{r.applies, r.converges, r.keepsValues, r.keepsData, r.sameObjects, r.sameRuns, r.sameRollouts}
		table += "| " + r.name
		for _, holds := range columns {
			table += " | " + word[holds]
		}
		if table += " | " + strings.Join(r.steps, ", ") + " |\n"; !slices.Contains(columns, false) {
			passed++
		}
	}
	fmt.Printf("\n%s\n%d of %d\n\n", table, passed, len(rows))
}
