package e2e

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/vendorize/vendorize/e2e/internal/generate"
	"github.com/vendorize/vendorize/e2e/internal/stack"
)

var (
	randomSeed  = flag.Uint64("seed", 1, "seed of TestRandomUpgrades")
	randomCount = flag.Int("pairs", 300, "number of pairs in TestRandomUpgrades, without -short")
)

const (
	// quickPairs takes each template once.
	quickPairs = 25
	// batchSize pairs share a module and a cluster. Terraform rewrites its whole state
	// after each object, so the time of an apply grows with the square of their number.
	batchSize = 50

	keepsNodePorts stack.Criterion = "node ports stay with their ports"
)

func TestRandomUpgrades(t *testing.T) {
	t.Parallel()
	count := *randomCount
	if testing.Short() {
		count = quickPairs
	}
	passed := tally{pairs: map[stack.Criterion]int{}}
	t.Cleanup(func() { passed.print(*randomSeed, count) })
	for batch := range slices.Chunk(generate.Pairs(*randomSeed, count), batchSize) {
		t.Run("from-"+batch[0].New.GetName(), func(t *testing.T) {
			t.Parallel()
			faults := judgePairs(t, batch)
			passed.add(batch, faults)
			for _, fault := range faults[""] {
				t.Errorf("seed %d: %s", *randomSeed, fault)
			}
			for _, pair := range batch {
				if own := faults[pair.New.GetName()]; len(own) > 0 {
					t.Errorf("seed %d, %s:\n%s\nold: %snew: %s", *randomSeed, pair.New.GetName(), faultLines(own), stack.JSON(t, pair.Old), stack.JSON(t, pair.New))
				}
			}
		})
	}
}

func TestRandomUpgradesFailWithoutTheRules(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	var flags []string
	for _, rule := range []string{"allocated", "defaults", "digest", "replacement", "replicas", "shared-fields"} {
		flags = append(flags, "--skip", rule)
	}
	// A few workloads are enough for a refusal. Silent faults are rarer, and cheapest to find in Services.
	all := generate.Pairs(1, 200)
	services := slices.DeleteFunc(all[5:], func(p generate.Pair) bool { return p.New.GetKind() != "Service" })
	faults := judgePairs(t, slices.Concat(all[:5], services), flags...)
	var refused, silentlyWrong, moved bool
	for name, own := range faults {
		t.Logf("%s:\n%.600s", name, faultLines(own))
		refused = refused || name != "" && misses(own, stack.Applies)
		moved = moved || misses(own, keepsNodePorts)
		silentlyWrong = silentlyWrong || misses(own, stack.SameMeaning) && !misses(own, stack.Applies) && !misses(own, stack.Converges)
	}
	wantEqual(t, "an apply fails", refused, true)
	wantEqual(t, "a node port moves", moved, true)
	wantEqual(t, "an object applies, plans empty and is wrong", silentlyWrong, true)
}

// judgePairs upgrades all pairs in one module. It returns the faults by each pair's name, and the whole run's under "".
func judgePairs(t *testing.T, pairs []generate.Pair, flags ...string) map[string][]stack.Fault {
	var old, next []stack.Object
	for _, pair := range pairs {
		old, next = append(old, pair.Old), append(next, pair.New)
	}
	sources := func(objects []stack.Object) stack.Sources {
		return stack.Sources{Files: []string{temporary(t, stack.JSON(t, objects...))}, Objects: objects}
	}
	cluster := stack.NewCluster(t)
	cluster.CreateNamespaces(undefinedNamespaces(old)...)
	verdict := cluster.JudgeUpgrade(stack.Upgrade{Old: sources(old), New: sources(next), Namespace: "vendor", Flags: append(flags, "--kube-version", "1.34")})
	faults := map[string][]stack.Fault{}
	for _, fault := range append(verdict.Faults, movedNodePorts(next, verdict)...) {
		faults[fault.Object.Name] = append(faults[fault.Object.Name], fault)
	}
	return faults
}

// movedNodePorts needs its own check, since a dry-run replacement takes its node ports from the live object.
func movedNodePorts(release []stack.Object, verdict stack.Verdict) []stack.Fault {
	var faults []stack.Fault
	for _, vendor := range release {
		service := stack.Reference{Kind: "Service", Namespace: "vendor", Name: vendor.GetName()}
		before, asked := nodePortsOf(verdict.Before[service]), nodePortsOf(vendor)
		for port, is := range nodePortsOf(verdict.After[service]) {
			if was := before[port]; was != 0 && is != was && asked[port] == 0 {
				faults = append(faults, stack.Fault{Criterion: keepsNodePorts, Object: service, Detail: fmt.Sprintf("port %d had the node port %d, and has %d", port, was, is)})
			}
		}
	}
	return faults
}

// nodePortsOf returns a Service's node ports by their ports, which the generator never repeats.
func nodePortsOf(service stack.Object) map[int64]int64 {
	nodePorts := map[int64]int64{}
	ports, _, _ := unstructured.NestedSlice(service.Object, "spec", "ports")
	for _, item := range ports {
		port := item.(map[string]stack.Value)
		if nodePort, isSet := port["nodePort"].(int64); isSet {
			nodePorts[port["port"].(int64)] = nodePort
		}
	}
	return nodePorts
}

func misses(faults []stack.Fault, criterion stack.Criterion) bool {
	return slices.ContainsFunc(faults, func(f stack.Fault) bool { return f.Criterion == criterion })
}

func faultLines(faults []stack.Fault) string {
	var lines []string
	for _, fault := range faults {
		lines = append(lines, fault.String())
	}
	return strings.Join(lines, "\n")
}

var pairCriteria = slices.Concat(stack.Criteria, []stack.Criterion{keepsNodePorts})

// tally counts the pairs that meet each criterion. A batch that ends early adds none.
type tally struct {
	mutex sync.Mutex
	pairs map[stack.Criterion]int
}

func (t *tally) add(batch []generate.Pair, faults map[string][]stack.Fault) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, pair := range batch {
		for _, criterion := range pairCriteria {
			if !misses(faults[""], criterion) && !misses(faults[pair.New.GetName()], criterion) {
				t.pairs[criterion]++
			}
		}
	}
}

func (t *tally) print(seed uint64, count int) {
	table := fmt.Sprintf("| seed %d | pairs that pass, of %d |\n| --- | --- |\n", seed, count)
	for _, criterion := range pairCriteria {
		table += fmt.Sprintf("| %s | %d |\n", criterion, t.pairs[criterion])
	}
	fmt.Printf("\n%s\n", table)
}
