package e2e

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

const chartNamespace = "vendor"

type chartRow struct {
	name                                 string
	objects, leftOut                     int
	repeats, matches, applies, converges bool
}

// vendorCharts returns the folder of the charts, and each one's values as JSON.
func vendorCharts(t *testing.T) (folder string, values map[string]string) {
	if folder = os.Getenv("VENDORIZE_CHARTS"); folder == "" {
		t.Skip("the vendors' charts are judged by `make e2e-charts CHARTS=FOLDER OLDER=FOLDER`")
	}
	t.Parallel()
	values = map[string]string{}
	for line := range strings.Lines(stack.ReadFile(t, "../../shared/charts.tsv")) {
		columns := strings.Split(strings.TrimSpace(line), "\t")
		values[columns[0]] = columns[len(columns)-1]
	}
	return folder, values
}

func TestVendorCharts(t *testing.T) {
	folder, values := vendorCharts(t)
	charts, _ := fs.Glob(os.DirFS(folder), "*/Chart.yaml")
	if len(charts) == 0 {
		t.Fatalf("no subfolder of %s holds a Chart.yaml", folder)
	}
	var rows []*chartRow
	var upgrades []*chartUpgrade
	t.Cleanup(func() { printChartTable(rows); printChartUpgrades(upgrades) })
	for _, file := range charts {
		name := filepath.Dir(file)
		t.Run(name, func(t *testing.T) {
			result := &chartRow{name: name}
			rows = append(rows, result) // while the subtests still take turns
			t.Parallel()
			judgeChart(t, result, filepath.Join(folder, name), temporary(t, cmp.Or(values[name], "{}")))
		})
		t.Run(name+" upgrade", func(t *testing.T) {
			result := &chartUpgrade{name: name}
			upgrades = append(upgrades, result)
			t.Parallel()
			result.judge(t, filepath.Join(os.Getenv("VENDORIZE_OLDER_CHARTS"), name), filepath.Join(folder, name), temporary(t, cmp.Or(values[name], "{}")))
		})
	}
}

func judgeChart(t *testing.T, result *chartRow, chart, values string) {
	common := []string{chart, "--values", values, "--namespace", chartNamespace, "--kube-version", "1.34"}
	args := append([]string{"--release", result.name}, common...)
	if result.repeats = maps.Equal(moduleFiles(t, args), moduleFiles(t, args)); !result.repeats {
		t.Error("two runs give different files")
	}
	cluster := stack.NewClusterWithReadyPods(t)
	workspace := cluster.NewWorkspace()
	findings := workspace.Generate(args...)
	render := func() []stack.Object {
		all := stack.Parse(t, stack.Command{Name: "helm", Args: append([]string{"template", "--include-crds", result.name}, common...)}.Run(t))
		kept := slices.DeleteFunc(slices.Clone(all), func(o stack.Object) bool { return isLeftOutHook(o, findings) })
		result.objects, result.leftOut = len(kept), len(all)-len(kept)
		return kept
	}
	first, second := render(), render()
	cluster.CreateNamespaces(undefinedNamespaces(first)...)
	cluster.RunningTasks(func([]stack.Task) {}, workspace.Install)
	result.applies = true

	sameObjects := hasSameObjects(t, workspace.Objects(), first)
	err := cluster.Judge(stack.Release{Objects: cluster.WithLiveSecrets(first, second, chartNamespace), Namespace: chartNamespace, Findings: findings})
	if result.matches = sameObjects && err == nil; err != nil {
		t.Errorf("the live objects are not Helm's:\n%v", err)
	}
	workspace.WantEmptyPlan()
	result.converges = true
}

// moduleFiles generates a module in a new folder, and returns its files by path.
func moduleFiles(t *testing.T, args []string) map[string]string {
	folder, files := t.TempDir(), map[string]string{}
	stack.Vendorize(append([]string{"fetch", "--format", "module", "-o", folder}, args...)...).Run(t)
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = stack.ReadFile(t, filepath.Join(folder, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// isNamed allows for Helm's objects that name no namespace, and for those that name one and have none.
func isNamed(o stack.Object, r stack.Reference) bool {
	return r.Kind == o.GetKind() && r.Name == o.GetName() && (r.Namespace == "" || r.Namespace == cmp.Or(o.GetNamespace(), chartNamespace))
}

func isLeftOutHook(o stack.Object, findings []stack.Finding) bool {
	phases := o.GetAnnotations()["helm.sh/hook"]
	return phases != "" && !strings.Contains(phases, "-install") && slices.ContainsFunc(findings, func(f stack.Finding) bool {
		return f.Rule == "hooks" && f.Fixed && strings.Contains(f.Message, "left out") && isNamed(o, f.Object)
	})
}

func hasSameObjects(t *testing.T, module []stack.Reference, helm []stack.Object) bool {
	var faults []string
	for _, o := range helm {
		if !slices.ContainsFunc(module, func(r stack.Reference) bool { return isNamed(o, r) }) {
			faults = append(faults, "the module lacks "+stack.Name(o))
		}
	}
	for _, r := range module {
		if !slices.ContainsFunc(helm, func(o stack.Object) bool { return isNamed(o, r) }) {
			faults = append(faults, "Helm renders no "+r.String())
		}
	}
	for _, fault := range faults {
		t.Error(fault)
	}
	return len(faults) == 0
}

func printChartTable(rows []*chartRow) {
	word := map[bool]string{true: "yes", false: "no"}
	table := "| chart | objects | hooks left out | two runs give the same bytes | objects match Helm's | applies | next plan empty |\n" + strings.Repeat("| --- ", 7) + "|\n"
	passed := 0
	for _, r := range rows {
		table += fmt.Sprintf("| %s | %d | %d | %s | %s | %s | %s |\n", r.name, r.objects, r.leftOut, word[r.repeats], word[r.matches], word[r.applies], word[r.converges])
		if r.repeats && r.matches && r.applies && r.converges {
			passed++
		}
	}
	fmt.Printf("\n%s\n%d of %d\n\n", table, passed, len(rows))
}
