package e2e

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/generate"
	"github.com/vendorize/vendorize/e2e/internal/stack"
)

var randomCRDs = flag.Int("crds", 300, "number of CRDs in TestRandomCustomResources, without -short")

const (
	quickCRDs    = 10
	crdBatchSize = 30
)

// customBatch holds the same kinds in two API groups. Those that are untouched never meet
// vendorize, so they show what the server would store under the vendor's own CRDs.
type customBatch struct {
	t                    *testing.T
	cluster              *stack.Cluster
	generated, untouched []generate.CustomPair
	faults               map[string][]string // by kind, and the whole run's under ""
}

func TestRandomCustomResources(t *testing.T) {
	t.Parallel()
	count := *randomCRDs
	if testing.Short() {
		count = quickCRDs
	}
	var ran, refused, failAsWritten, faulty atomic.Int64
	t.Cleanup(func() {
		fmt.Printf("\nseed %d: %d CRDs, %d fail as written, %d refused with declare, %d with a fault\n\n", *randomSeed, ran.Load(), failAsWritten.Load(), refused.Load(), faulty.Load())
		if refused.Load()*20 >= int64(count) {
			t.Error("want fewer than one in twenty refused")
		}
	})
	generated, untouched := generate.CustomPairs(*randomSeed, count, "generated.example.com"), generate.CustomPairs(*randomSeed, count, "untouched.example.com")
	for first := 0; first < count; first += crdBatchSize {
		t.Run(fmt.Sprint("from-", first), func(t *testing.T) {
			t.Parallel()
			end := min(count, first+crdBatchSize)
			b := customBatch{t, stack.NewCluster(t), generated[first:end], untouched[first:end], map[string][]string{}}
			definitions, _, _ := splitPairs(b.untouched)
			b.cluster.Send(stack.JSON(t, definitions...), "create")
			t.Cleanup(func() { faulty.Add(b.report()) })
			refused.Add(b.judgeUpgrades())
			failAsWritten.Add(b.judgeCheck())
			ran.Add(int64(end - first))
		})
	}
}

func splitPairs(pairs []generate.CustomPair) (definitions, old, next []stack.Object) {
	for _, pair := range pairs {
		definitions, old, next = append(definitions, pair.Definition), append(old, pair.Old), append(next, pair.New)
	}
	return definitions, old, next
}

func (b customBatch) fault(kind, detail string) {
	b.faults[kind] = append(b.faults[kind], detail)
}

func (b customBatch) report() (faulty int64) {
	for _, fault := range b.faults[""] {
		b.t.Error(fault)
	}
	for _, pair := range b.generated {
		if own := b.faults[pair.New.GetKind()]; len(own) > 0 {
			b.t.Errorf("seed %d, %s:\n%s\n%s", *randomSeed, pair.New.GetKind(), strings.Join(own, "\n"), stack.JSON(b.t, pair.Definition, pair.Old, pair.New))
			faulty++
		}
	}
	return faulty
}

// judgeUpgrades installs each old resource with declare, and then applies the new one. It returns how many are refused beforehand.
func (b customBatch) judgeUpgrades() (refused int64) {
	flags, pairs := []string{"--schemaless", "declare", "--kube-version", "1.34"}, slices.Clone(b.generated)
	sources := func() (old, next stack.Sources) {
		definitions, before, after := splitPairs(pairs)
		of := func(resources []stack.Object) stack.Sources {
			objects := slices.Concat(definitions, resources)
			return stack.Sources{Files: []string{temporary(b.t, stack.JSON(b.t, objects...))}, Objects: objects}
		}
		return of(before), of(after)
	}
	old, next := sources()
	for kinds := b.refusals(flags, old, next); len(kinds) > 0; kinds = b.refusals(flags, old, next) {
		pairs = slices.DeleteFunc(pairs, func(p generate.CustomPair) bool { return slices.Contains(kinds, p.New.GetKind()) })
		old, next = sources()
	}
	verdict := b.cluster.JudgeUpgrade(stack.Upgrade{Old: old, New: next, Namespace: "default", Flags: flags})
	for _, fault := range verdict.Faults {
		b.fault(strings.TrimPrefix(fault.Object.Kind, "CustomResourceDefinition"), fault.String())
	}
	_, wantedBefore, wantedAfter := splitPairs(b.untouched)
	for kind, difference := range b.specDifferences(verdict.Before, wantedBefore) {
		b.fault(kind, "after the install: "+difference)
	}
	for kind, difference := range b.specDifferences(verdict.After, wantedAfter) {
		b.fault(kind, "after the upgrade: "+difference)
	}
	return int64(len(b.generated) - len(pairs))
}

// refusals generates the releases in turn, and returns the kinds for which the first to fail is refused.
func (b customBatch) refusals(flags []string, releases ...stack.Sources) (kinds []string) {
	workspace := b.cluster.NewWorkspace()
	for _, release := range releases {
		outcome := workspace.TryGenerate(slices.Concat(flags, release.Files)...)
		if outcome.Status == 0 {
			continue
		}
		for _, finding := range stack.ParseReport(b.t, outcome.Stderr) {
			if finding.Severity == "error" && finding.Object.Kind != "CustomResourceDefinition" {
				b.t.Logf("%s is refused: %s: %s", finding.Object, finding.Path, finding.Message)
				kinds = append(kinds, finding.Object.Kind)
			}
		}
		return kinds
	}
	return nil
}

// specDifferences compares, by kind, the live resources with what the server would store for the untouched ones.
func (b customBatch) specDifferences(live map[stack.Reference]stack.Object, untouched []stack.Object) map[string]string {
	var copies []stack.Object
	for _, object := range untouched {
		copies = append(copies, *object.DeepCopy())
		copies[len(copies)-1].SetName("wanted")
	}
	found := map[string]string{}
	for _, wanted := range b.cluster.Send(stack.JSON(b.t, copies...), "create", "--dry-run=server") {
		if object, exists := live[stack.Reference{Kind: wanted.GetKind(), Namespace: "default", Name: "main"}]; exists {
			if differences := stack.Differences(object.Object["spec"], wanted.Object["spec"]); len(differences) > 0 {
				found[wanted.GetKind()] = fmt.Sprint(differences)
			}
		}
	}
	return found
}

// judgeCheck installs each new resource as it is written, and returns how many fail. check must name exactly those.
func (b customBatch) judgeCheck() int64 {
	definitions, _, resources := splitPairs(b.untouched)
	findings := check(b.t, temporary(b.t, stack.JSON(b.t, resources...)), "--with", temporary(b.t, stack.JSON(b.t, definitions...)))
	predicted := map[string]string{}
	for _, finding := range findings {
		if finding.Severity == "error" {
			predicted[finding.Object.Kind] += finding.Path + ": " + finding.Message + "; "
		}
	}
	// A crash takes the whole run with it, so what is expected to fail runs alone.
	failures, sound := map[string]string{}, []stack.Object{}
	for _, resource := range resources {
		if predicted[resource.GetKind()] == "" {
			sound = append(sound, resource)
		} else {
			b.installAsWritten([]stack.Object{resource}, failures)
		}
	}
	b.installAsWritten(sound, failures)
	for _, resource := range resources {
		switch kind := resource.GetKind(); {
		case predicted[kind] == "" && failures[kind] != "":
			b.fault(kind, "check finds no error, but as written: "+failures[kind])
		case predicted[kind] != "" && failures[kind] == "":
			b.fault(kind, "it is exact as written, but check says: "+predicted[kind])
		}
	}
	return int64(len(failures))
}

// installAsWritten notes, by kind, each resource that fails, does not converge or is wrong. It halves a run that fails.
func (b customBatch) installAsWritten(resources []stack.Object, failures map[string]string) {
	if len(resources) == 0 {
		return
	}
	workspace := b.cluster.NewWorkspace()
	for _, resource := range resources {
		stack.WriteFile(b.t, workspace.Path(resource.GetKind()+".tf"),
			fmt.Sprintf("resource \"kubernetes_manifest\" %q {\n  manifest = jsondecode(%q)\n}\n", resource.GetKind(), stack.JSON(b.t, resource)))
	}
	workspace.Init()
	run := workspace.Try("apply")
	if run.Err() == nil {
		run = workspace.Try("plan")
	}
	switch err := run.Err(); {
	case err == nil:
		live := map[stack.Reference]stack.Object{}
		for _, object := range b.cluster.Send(stack.JSON(b.t, resources...), "get") {
			live[stack.ReferenceTo(object)] = object
		}
		maps.Copy(failures, b.specDifferences(live, resources))
		for address, action := range run.Actions {
			failures[strings.TrimPrefix(address, "kubernetes_manifest.")] = "the next plan says " + action
		}
	case len(resources) == 1:
		failures[resources[0].GetKind()] = err.Error()
	default:
		b.cluster.Kubectl("delete", "--ignore-not-found", "--wait=false", "-f", temporary(b.t, stack.JSON(b.t, resources...))).Run(b.t)
		b.installAsWritten(resources[:len(resources)/2], failures)
		b.installAsWritten(resources[len(resources)/2:], failures)
	}
}
