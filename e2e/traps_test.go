package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

const trapCRDs = "testdata/trap-crds.yaml"

// trap is one case of testdata/traps.yaml, whose head explains the remarks.
type trap struct {
	text, want   string
	beyondRepair bool
	object       stack.Object
}

// remark returns the text of the case's comment with that name.
func (tr trap) remark(name string) string {
	_, rest, _ := strings.Cut("\n"+tr.text, "\n# "+name+": ")
	text, _, _ := strings.Cut(rest, "\n")
	return text
}

func (tr trap) label() string { return "case_" + strings.ReplaceAll(tr.object.GetName(), ".", "_") }

func readTraps(t *testing.T) []trap {
	var traps []trap
	for _, text := range strings.Split(stack.ReadFile(t, "testdata/traps.yaml"), "---\n# want: ")[1:] {
		header, text, _ := strings.Cut(text, "\n")
		want, beyondRepair := strings.CutSuffix(header, ", beyond repair")
		traps = append(traps, trap{text, want, beyondRepair, stack.Parse(t, text)[0]})
	}
	return traps
}

func trapCluster(t *testing.T) *stack.Cluster {
	cluster := stack.NewCluster(t)
	cluster.CreateNamespaces("vendor")
	cluster.AwaitControllers() // a Pod needs its namespace's default account
	return cluster
}

// TestTrapsAsWritten shows each failure without vendorize, and that check predicts it in Terraform's own words.
func TestTrapsAsWritten(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	traps, cluster := readTraps(t), trapCluster(t)
	cluster.Kubectl("create", "-f", trapCRDs).Run(t)
	cluster.Kubectl("wait", "--for=condition=Established", "-f", trapCRDs).Run(t)
	observed := observe(t, cluster, traps)
	for _, tr := range traps {
		name, seen := stack.Name(tr.object), observed[tr.label()]
		if seen.effect != tr.want {
			t.Errorf("%s: Terraform's outcome is %s, want %s\n%.700s", name, seen.effect, tr.want, seen.words)
		}
		predicted := verdict(check(t, temporary(t, tr.text), "--with", trapCRDs))
		if predicted.Effect != seen.effect {
			t.Errorf("%s: check predicts %s, and Terraform's outcome is %s", name, predicted.Effect, seen.effect)
		} else if !seen.isQuotedBy(predicted.Terraform) {
			t.Errorf("%s: check quotes %q, and Terraform says %.700s", name, predicted.Terraform, seen.words)
		}
	}
}

// verdict returns the finding whose effect would show first.
func verdict(findings []stack.Finding) stack.Finding {
	for _, effect := range []string{"reject", "inconsistent", "differ", "drop", "replace"} {
		if i := slices.IndexFunc(findings, func(f stack.Finding) bool { return f.Effect == effect }); i >= 0 {
			return findings[i]
		}
	}
	return stack.Finding{Effect: "fine"}
}

type observation struct{ effect, words string }

// isQuotedBy reports whether the quotation is of Terraform's words. Only silence may be quoted by nothing.
func (o observation) isQuotedBy(quotation string) bool {
	return strings.Contains(o.words, quotation) && (quotation != "" || o.words == "")
}

func TestOnlySilenceIsQuotedByNothing(t *testing.T) {
	t.Parallel()
	refusal, silence := observation{"reject", "Error: Namespace required"}, observation{effect: "drop"}
	wantEqual(t, "the right words", refusal.isQuotedBy("Namespace required"), true)
	wantEqual(t, "other words", refusal.isQuotedBy("uid mismatch"), false)
	wantEqual(t, "no words", refusal.isQuotedBy(""), false)
	wantEqual(t, "no words for silence", silence.isQuotedBy(""), true)
	wantEqual(t, "words for silence", silence.isQuotedBy("uid mismatch"), false)
}

// observe applies all cases in one configuration, from which it takes each as it fails.
func observe(t *testing.T, cluster *stack.Cluster, traps []trap) map[string]observation {
	workspace := cluster.NewWorkspace()
	for _, tr := range traps {
		stack.WriteFile(t, workspace.Path(tr.label()+".json"), stack.JSON(t, tr.object))
		stack.WriteFile(t, workspace.Path(tr.label()+".tf"),
			fmt.Sprintf("resource \"kubernetes_manifest\" %[1]q {\n  manifest = jsondecode(file(\"%[1]s.json\"))\n}\n", tr.label()))
	}
	workspace.Init()
	observed := map[string]observation{}
	run := workspace.Try("apply")
	for run.Err() != nil {
		removeFailed(t, workspace, traps, run, observed)
		run = workspace.Try("apply")
	}
	cluster.AwaitControllers()
	plan, text := workspace.Plan(), workspace.Command("plan", "-no-color").Run(t)
	for _, tr := range traps {
		address := "kubernetes_manifest." + tr.label()
		warned := slices.IndexFunc(plan.Diagnostics, func(d stack.Diagnostic) bool {
			return d.Address == address && strings.Contains(d.Detail, "forced replacement")
		})
		switch _, failed := observed[tr.label()]; {
		case failed:
		case plan.Actions[address] != "":
			observed[tr.label()] = observation{"differ", text}
		case warned >= 0:
			observed[tr.label()] = observation{"replace", plan.Diagnostics[warned].Summary}
		case lostAKey(t, cluster, tr.object):
			observed[tr.label()] = observation{effect: "drop"}
		default:
			observed[tr.label()] = observation{effect: "fine"}
		}
	}
	return observed
}

func removeFailed(t *testing.T, workspace *stack.Workspace, traps []trap, run stack.Run, observed map[string]observation) {
	before := len(observed)
	for _, tr := range traps {
		address := "kubernetes_manifest." + tr.label()
		own := stack.Run{Diagnostics: slices.DeleteFunc(slices.Clone(run.Diagnostics), func(d stack.Diagnostic) bool {
			return d.Address != address && !strings.Contains(d.Detail, address+",")
		})}
		if own.Err() == nil {
			continue
		}
		seen := observation{"reject", fmt.Sprint(own.Diagnostics)}
		if own.Says("inconsistent result") {
			seen.effect = "inconsistent"
		}
		observed[tr.label()] = seen
		if err := os.Remove(workspace.Path(tr.label() + ".tf")); err != nil {
			t.Fatal(err)
		}
	}
	if len(observed) == before {
		t.Fatalf("an error belongs to no case: %v", run.Err())
	}
	// Forget the half-made objects, since destroying some of them never ends.
	forget := []string{"state", "rm"}
	for address := range strings.Lines(workspace.Command("state", "list").Try(t).Stdout) {
		if address = strings.TrimSpace(address); observed[strings.TrimPrefix(address, "kubernetes_manifest.")].effect != "" {
			forget = append(forget, address)
		}
	}
	if len(forget) > 2 {
		workspace.Command(forget...).Run(t)
	}
}

// lostAKey reports whether a key that the manifest has is missing from the live object.
func lostAKey(t *testing.T, cluster *stack.Cluster, object stack.Object) bool {
	live := cluster.Send(stack.JSON(t, object), "get")[0]
	for key := range object.GetLabels() {
		if _, found := live.GetLabels()[key]; !found {
			return true
		}
	}
	return slices.ContainsFunc(stack.Differences(live.Object, object.Object), func(d stack.Difference) bool {
		return d.Live == "null" && d.Wanted != "{}"
	})
}

func TestTrapsConverge(t *testing.T) {
	t.Parallel()
	traps := slices.DeleteFunc(readTraps(t), func(tr trap) bool { return tr.beyondRepair })
	var input []string
	var tolerances []stack.Tolerance
	release := stack.Release{Namespace: "vendor"}
	for _, tr := range traps {
		input = append(input, tr.text)
		if successor := tr.remark("served as"); successor != "" {
			tr.object.SetAPIVersion(successor)
		}
		release.Objects = append(release.Objects, tr.object)
		if differs := tr.remark("differs"); differs != "" {
			tolerance := decode[stack.Tolerance](t, differs)
			tolerance.Object, tolerance.Reason = stack.ReferenceTo(tr.object).String(), tr.remark("because")
			tolerances = append(tolerances, tolerance)
		}
	}
	cluster := trapCluster(t)
	workspace := cluster.NewWorkspace()
	release.Findings = workspace.Generate(trapCRDs, temporary(t, strings.Join(input, "---\n")), "--namespace", "vendor", "--schemaless", "declare")
	workspace.Command("fmt", "-check", "-recursive").Run(t)
	workspace.Install()
	if workspace.WantEmptyPlan().Says("OpenAPI schema") {
		t.Error("a resource is still schemaless")
	}
	wantSameMeaning(t, cluster, release, tolerances...)
	// A replacement keeps a Namespace's finalizers whatever it says, so the judge cannot see them.
	wantEqual(t, "the Namespace's finalizers", cluster.Get("namespace/finalized", "{.spec.finalizers}"), `["example.com/a","kubernetes"]`)
}

// TestTrapsBeyondRepair shows that each has no meaning to keep, since kubectl cannot install it either, or says why not.
func TestTrapsBeyondRepair(t *testing.T) {
	t.Parallel()
	cluster := trapCluster(t)
	cluster.Kubectl("create", "-f", trapCRDs).Run(t)
	cluster.Kubectl("wait", "--for=condition=Established", "-f", trapCRDs).Run(t)
	for _, tr := range readTraps(t) {
		if !tr.beyondRepair {
			continue
		}
		outcome := cluster.Kubectl("apply", "--dry-run=server", "-f", temporary(t, tr.text)).Try(t)
		switch refusal := tr.remark("kubectl says"); {
		case refusal == "" && tr.remark("not judged") == "":
			t.Errorf("%s: the case has neither a refusal nor a reason: %+v", stack.Name(tr.object), outcome)
		case (outcome.Status != 0) != (refusal != "") || !strings.Contains(outcome.Stderr, refusal):
			t.Errorf("%s: want the refusal %q, got %+v", stack.Name(tr.object), refusal, outcome)
		}
	}
}

func TestTrapsThatOnlyWarn(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	workspace := cluster.NewWorkspace()
	generate := func(want string, sources ...string) {
		// Each bundle takes the place of an unrelated one.
		outcome := stack.Vendorize(append([]string{"fetch", "--allow-removal", "*", "-o", workspace.Path("main.tf")}, sources...)...).Try(t)
		if outcome.Status != 0 || !strings.Contains(outcome.Stderr, want) {
			t.Errorf("want the warning %s, got %+v", want, outcome)
		}
	}
	generate("[two-stages]", "../examples/operator/operator.yaml", "../examples/operator/widget.yaml")
	workspace.Init()
	if run := workspace.Try("plan"); !run.Says("API did not recognize GroupVersionKind") {
		t.Errorf("a CRD and its resource were planned together: %v", run.Diagnostics)
	}
	generate("[unicode]", temporary(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: "e\u0301"}}`))
	workspace.Apply()
	wantEqual(t, "the stored text", cluster.Get("configmap/a", "{.data.a}"), "\u00e9")
	huge := temporary(t, "{apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: a}, revision: 1, data: {a: 18446744073709551615}}")
	wantEqual(t, "the exit status for what is certain to fail", stack.Vendorize("fetch", "--format", "hcl", huge).Try(t).Status, 1)
	generate("[namespace]", huge, "--skip", "unsendable")
	wantEqual(t, "a number past 64 bits is refused", workspace.Try("apply").Says("inexact integer approximation"), true)
}
