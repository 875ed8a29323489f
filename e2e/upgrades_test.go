package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// quickUpgrades change a DaemonSet and a Deployment.
var quickUpgrades = []string{"flannel", "local-path-provisioner"}

type upgradeRow struct {
	name    string
	objects int
	// verdict is nil if the upgrade could not be run to its end.
	verdict *stack.Verdict
}

func TestUpgrades(t *testing.T) { judgeUpgrades(t, quickUpgrades) }

func TestUpgradesInOneApply(t *testing.T) {
	if testing.Short() {
		t.Skip("`make e2e-upgrades` runs it")
	}
	judgeUpgrades(t, nil, "--custom-resource-type", "helm_release")
}

// judgeUpgrades takes one apply for each release if it is given flags. With -short it takes only the quick ones.
func judgeUpgrades(t *testing.T, quick []string, flags ...string) {
	t.Parallel()
	var rows []*upgradeRow
	t.Cleanup(func() { printUpgradeTable(rows) })
	for _, b := range readBundles(t, "upgrades") {
		if !b.isUpgrade() || testing.Short() && !slices.Contains(quick, b.Name) {
			continue
		}
		t.Run(b.Name, func(t *testing.T) {
			old, next := b.release(t, b.Before), b.release(t, b.Files)
			result := &upgradeRow{name: b.Name, objects: len(next.Objects)}
			rows = append(rows, result) // while the subtests still take turns
			t.Parallel()
			cluster := stack.NewClusterWithReadyPods(t)
			cluster.CreateNamespaces(slices.Compact(slices.Sorted(slices.Values(
				slices.Concat(undefinedNamespaces(old.Objects), undefinedNamespaces(next.Objects)))))...)
			result.verdict = new(cluster.JudgeUpgrade(stack.Upgrade{Old: old, New: next, Namespace: "vendor", Flags: append(b.flags(), flags...), OneApply: len(flags) > 0}))
			for _, fault := range result.verdict.Faults {
				t.Error(fault)
			}
		})
	}
}

func printUpgradeTable(rows []*upgradeRow) {
	table := "| upgrade | objects |"
	for _, criterion := range stack.Criteria {
		table += " " + string(criterion) + " |"
	}
	table += "\n" + strings.Repeat("| --- ", 2+len(stack.Criteria)) + "|\n"
	passed := 0
	for _, r := range rows {
		table += fmt.Sprintf("| %s | %d |", r.name, r.objects)
		for _, criterion := range stack.Criteria {
			table += " " + r.cell(criterion) + " |"
		}
		table += "\n"
		if r.verdict != nil && len(r.verdict.Faults) == 0 {
			passed++
		}
	}
	fmt.Printf("\n%s\n%d of %d\n\n", table, passed, len(rows))
}

// cell names the kinds that miss a criterion.
func (r upgradeRow) cell(criterion stack.Criterion) string {
	switch {
	case r.verdict == nil:
		return "not reached"
	case r.verdict.Meets(criterion):
		return "yes"
	}
	var kinds []string
	for _, fault := range r.verdict.Faults {
		if kind := fault.Object.Kind; fault.Criterion == criterion && kind != "" && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return strings.TrimSuffix("no: "+strings.Join(kinds, ", "), ": ")
}
