package e2e

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// lifeParts are the subcharts of testdata/life that succeed.
var lifeParts = []string{"history", "hooks", "uninstall", "generated", "capabilities"}

// life is the chart in a namespace of its own, under Helm or as a module.
type life struct {
	t         *testing.T
	cluster   *stack.Cluster
	namespace string
	// module is nil under Helm.
	module *stack.Workspace
	flags  []string

	mutex sync.Mutex
	ran   []string
	// rollouts and secrets are as of the last step.
	rollouts, secrets map[string]string
}

// lives runs the tasks of all lives in one cluster.
type lives struct {
	*stack.Cluster
	version     string
	byNamespace sync.Map
}

func withLives(t *testing.T, work func(*testing.T, *lives)) {
	l := &lives{Cluster: stack.NewCluster(t)}
	l.version = decode[struct{ GitVersion string }](t, l.Kubectl("get", "--raw", "/version").Run(t)).GitVersion
	l.RunningTasks(func(tasks []stack.Task) {
		for _, task := range tasks {
			found, _ := l.byNamespace.Load(task.Namespace)
			found.(*life).noteRun(task)
		}
	}, func() { t.Run("of", func(t *testing.T) { work(t, l) }) })
}

func (l *lives) install(t *testing.T, namespace string, asModule bool, parts ...string) *life {
	i := &life{t: t, cluster: l.For(t), namespace: namespace, flags: []string{absolute(t, "testdata/life"), "--namespace", namespace}}
	for _, part := range append([]string{"failure"}, lifeParts...) {
		i.flags = append(i.flags, "--set", fmt.Sprint(part, ".enabled=", slices.Contains(parts, part)))
	}
	if asModule {
		i.module, i.flags = i.cluster.NewWorkspace(), append(i.flags, "--kube-version", l.version)
	}
	i.cluster.CreateNamespaces(namespace)
	l.byNamespace.Store(namespace, i)
	return i
}

// noteRun tells a hook's phase by the release that the ordinary objects have while it runs.
func (i *life) noteRun(task stack.Task) {
	text := strings.Join(task.Args, " ")
	if text != "fill" && text != "first-password" { // which are ordinary objects themselves
		text += "@" + i.kubectl("get", "configmap/release", "-o", "jsonpath={.data.number}").Try(i.t).Stdout
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.ran = append(i.ran, text)
}

func (i *life) kubectl(args ...string) stack.Command {
	return i.cluster.Kubectl(append(args, "--namespace", i.namespace)...)
}

func releaseFlags(release int, more ...string) []string {
	return append([]string{"--set", fmt.Sprint("global.release=", release)}, more...)
}

// tryRelease installs or upgrades.
func (i *life) tryRelease(flags ...string) error {
	if flags = slices.Concat(i.flags, flags); i.module != nil {
		i.module.Generate(flags...)
		i.module.Init()
		return i.module.Try("apply").Err()
	}
	if outcome := i.cluster.Helm(append([]string{"upgrade", "--install", "life"}, flags...)...).Try(i.t); outcome.Status != 0 {
		return errors.New(outcome.Stderr)
	}
	return nil
}

func (i *life) release(number int) {
	if err := i.tryRelease(releaseFlags(number)...); err != nil {
		i.t.Fatalf("release %d in %s: %v", number, i.namespace, err)
	}
}

// uninstall follows the module's README.
func (i *life) uninstall() {
	if i.module == nil {
		i.cluster.Helm("uninstall", "life", "--namespace", i.namespace, "--wait", "--timeout", "1m").Run(i.t)
		return
	}
	script := "terraform destroy"
	if _, steps, found := strings.Cut(stack.ReadFile(i.t, i.module.Path("README.md")), "To uninstall"); found {
		script = strings.Split(steps, "\n\n")[1]
	}
	shell := i.module.UserShell()
	shell.Args, shell.Env = []string{"-ec", strings.ReplaceAll(script, "terraform ", i.module.Program+" ")}, append(shell.Env, "KUBE_CONFIG_PATH="+i.cluster.CurrentKubeconfig())
	shell.Run(i.t)
}

var randomText = regexp.MustCompile(`"[A-Za-z0-9]{24}"`)

// step describes the objects, and what has run, rolled and stayed since the last one. Hooks count only by their runs.
func (i *life) step() (lines []string) {
	i.cluster.AwaitControllers()
	i.cluster.Eventually("the Jobs to end", func() bool {
		return !strings.Contains(i.kubectl("get", "jobs", "-o", "jsonpath={range .items[*]}<{.status.conditions[0].type}>{end}").Run(i.t), "<>")
	})
	rollouts, secrets := map[string]string{}, map[string]string{}
	for _, o := range stack.Parse(i.t, i.kubectl("get", "configmaps,secrets,deployments,jobs,pvc,pdb,serviceaccounts", "-o", "json").Run(i.t)) {
		name := o.GetKind() + "/" + o.GetName()
		if o.GetAnnotations()["helm.sh/hook"] != "" || o.GetLabels()["owner"] == "helm" {
			continue
		}
		lines = append(lines, name)
		switch data, _, _ := unstructured.NestedStringMap(o.Object, "data"); o.GetKind() {
		case "Deployment":
			containers, _, _ := unstructured.NestedSlice(o.Object, "spec", "template", "spec", "containers")
			replicas, _, _ := unstructured.NestedInt64(o.Object, "spec", "replicas")
			rollouts[name] = o.GetAnnotations()["deployment.kubernetes.io/revision"]
			lines = append(lines, fmt.Sprint(name, " has ", replicas, containers, ", rolled: ", rollouts[name] != i.rollouts[name]))
		case "Secret":
			for _, value := range data {
				text, _ := base64.StdEncoding.DecodeString(value)
				for line := range strings.Lines(string(text)) {
					key := name + " " + randomText.ReplaceAllString(strings.TrimSpace(line), "random")
					secrets[key] = line
					lines = append(lines, fmt.Sprint(key, ", stayed: ", line == i.secrets[key]))
				}
			}
		case "ConfigMap":
			lines = append(lines, fmt.Sprint(name, " has ", data))
		}
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	hooks := slices.DeleteFunc(slices.Clone(i.ran), func(run string) bool { return !strings.Contains(run, "@") })
	lines = append(lines, fmt.Sprint("hooks ", hooks), fmt.Sprint("tasks ", slices.Sorted(slices.Values(i.ran))))
	i.rollouts, i.secrets, i.ran = rollouts, secrets, nil
	return slices.Sorted(slices.Values(lines))
}

func wantSameStep(t *testing.T, step string, helm, module *life) {
	t.Helper()
	want, got := helm.step(), module.step()
	for _, line := range slices.Concat(want, got) {
		if slices.Contains(want, line) != slices.Contains(got, line) {
			t.Errorf("after %s, only %s has: %s", step, map[bool]string{true: "Helm", false: "the module"}[slices.Contains(want, line)], line)
		}
	}
}

func wantSameLife(t *testing.T, helm, module *life) {
	both := []*life{helm, module}
	// The last is the very module of the install, as after a revert in git.
	first := t.TempDir()
	for n, release := range []int{1, 2, 1} {
		if helm.release(release); n < 2 {
			module.release(release)
		} else {
			stack.Command{Name: "sh", Args: []string{"-ec", `rm ./*.tf; cp -R "$0"/. .`, first}, Dir: module.module.Dir}.Run(t)
			module.module.Apply()
		}
		wantSameStep(t, fmt.Sprint("revision ", n+1), helm, module)
		if n == 0 {
			stack.Vendorize(slices.Concat([]string{"fetch", "--format", "module", "-o", first}, module.flags)...).Run(t)
			for _, i := range both {
				i.kubectl("scale", "deployment/scaled", "--replicas=5").Try(t) // if that part is on
			}
		}
		module.module.WantEmptyPlan()
	}
	for _, i := range both {
		i.uninstall()
	}
	wantSameStep(t, "the uninstall", helm, module)
}

func TestChartLivesAsUnderHelm(t *testing.T) {
	t.Parallel()
	withLives(t, func(t *testing.T, l *lives) {
		t.Run("all parts", func(t *testing.T) {
			wantSameLife(t, l.install(t, "helm", false, lifeParts...), l.install(t, "module", true, lifeParts...))
		})
		t.Run("a failed hook", func(t *testing.T) {
			wantSameFailure(t, l.install(t, "helm-failure", false, "failure"), l.install(t, "module-failure", true, "failure"))
		})
		t.Run("a released module", func(t *testing.T) {
			onlyInLongRun(t)
			wantQuietRegeneration(t, l.install(t, "released", true, lifeParts[:4]...))
		})
		t.Run("OpenTofu", func(t *testing.T) {
			onlyInLongRun(t)
			module := l.install(t, "tofu", true, lifeParts...)
			module.module.Program = "tofu"
			wantSameLife(t, l.install(t, "helm-tofu", false, lifeParts...), module)
		})
		t.Run("kubectl_manifest", func(t *testing.T) {
			onlyInLongRun(t)
			module := l.install(t, "kubectl", true, lifeParts...)
			module.flags = append(module.flags, "--resource-type", "kubectl_manifest")
			wantSameLife(t, l.install(t, "helm-kubectl", false, lifeParts...), module)
		})
		for _, part := range lifeParts {
			t.Run(part, func(t *testing.T) {
				onlyInLongRun(t)
				wantSameLife(t, l.install(t, "helm-"+part, false, part), l.install(t, "module-"+part, true, part))
			})
		}
	})
}

func wantSameFailure(t *testing.T, helm, module *life) {
	helm.release(1)
	module.release(1)
	wantSameStep(t, "the install", helm, module)

	failing := releaseFlags(2, "--set", "global.fail=true")
	refusal := module.module.TryGenerate(slices.Concat(module.flags, failing)...)
	steps := hookFirst.FindStringSubmatch(refusal.Stderr)
	if refusal.Status != 1 || steps == nil {
		t.Fatalf("an upgrade that drops an object before its hook is not refused with steps: %s", refusal.Stderr)
	}
	module.flags = append(module.flags, "--accept", steps[1])
	module.module.Generate(slices.Concat(module.flags, failing)...)
	for _, attempt := range []string{"the failure", "the same failure again", "the third failure"} {
		// A wait that ran into its timeout would say so.
		if run := module.module.Try("apply", strings.Trim(steps[2], "'")); helm.tryRelease(failing...) == nil || !run.Says("has failed, so nothing that follows it was applied") {
			t.Fatalf("%s: %v", attempt, run.Err())
		}
		wantSameStep(t, attempt, helm, module)
	}
	helm.release(2)
	module.release(2)
	wantSameStep(t, "the mended upgrade", helm, module)
	module.module.WantEmptyPlan()
	wantEqual(t, "the marks that are left", module.kubectl("get", "serviceaccount/default", "-o", "jsonpath={.metadata.annotations}").Run(t), "")
}

func wantQuietRegeneration(t *testing.T, i *life) {
	if err := os.CopyFS(i.module.Dir, os.DirFS("../testdata/released-bf6694f/life")); err != nil {
		t.Fatal(err)
	}
	i.module.Init()
	i.module.Apply()
	i.step()
	identities := i.kubectl("get", "all,secrets,pvc", "-o", `jsonpath={range .items[*]}{.kind}/{.metadata.name} {.metadata.uid}{"\n"}{end}`)
	before := identities.Run(t)
	i.flags = append(i.flags, "--secret-type", "kubernetes_manifest") // whose handover has a test of its own
	i.release(1)
	for _, line := range i.step() {
		if strings.Contains(line, "rolled: true") || strings.Contains(line, "stayed: false") || strings.HasPrefix(line, "tasks") && line != "tasks []" {
			t.Errorf("after the regeneration: %s", line)
		}
	}
	wantEqual(t, "the objects", identities.Run(t), before)
	i.module.WantEmptyPlan()

	i.release(2)
	after := i.step()
	for _, want := range []string{"hooks [backup@1 migrate@1 notify@1 again@1 notify@2]", "Secret/keys signing: random, stayed: true", "Secret/keys signup: random, stayed: true"} {
		if !slices.Contains(after, want) {
			t.Errorf("after the next upgrade, want %q in\n%s", want, strings.Join(after, "\n"))
		}
	}
}
