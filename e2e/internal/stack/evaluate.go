package stack

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Evaluator has real Terraform work out the manifests of many outputs, for many values, with no cluster.
type Evaluator struct {
	workspace *Workspace
	calls     []string
}

// Evaluation is what an output comes to for one set of values.
type Evaluation struct {
	// Valid reports whether the values pass the variables' validations, and Evaluates whether each manifest then has a value.
	Valid, Evaluates bool
	Objects          []map[string]Value
}

// NewEvaluator returns one that has no outputs yet.
func NewEvaluator(t testing.TB) *Evaluator {
	return &Evaluator{workspace: (&Cluster{t: t}).NewWorkspace()}
}

var (
	blockStart   = regexp.MustCompile(`(?m)^(?:resource|data|variable|locals|removed)\b`)
	manifestPart = regexp.MustCompile(`(?s)(?:\n  count = ([^\n]*)\n)?\n  manifest = (.*?)\n\n  (?:computed_fields|field_manager)`)
	validation   = regexp.MustCompile(`(?s)\n  validation \{\n    condition += ([^\n]*)\n.*?\n  \}`)
	keptBlock    = regexp.MustCompile(`^(variable|resource "(random_|tls_|terraform_data" "release_))`)
)

// Add takes output in the format hcl whose objects are all of the default type. It returns the position of the first set's evaluation.
func (e *Evaluator) Add(output string, sets []map[string]Value) int {
	var module strings.Builder
	var objects, conditions []string
	starts := append(blockStart.FindAllStringIndex(output, -1), []int{len(output)})
	for i := range len(starts) - 1 {
		block := output[starts[i][0]:starts[i+1][0]]
		if parts := manifestPart.FindStringSubmatch(block); parts != nil {
			objects = append(objects, fmt.Sprintf("[for _ in range(%s) : %s]", cmp.Or(parts[1], "1"), parts[2]))
		} else if keptBlock.MatchString(block) {
			for _, found := range validation.FindAllStringSubmatch(block, -1) {
				conditions = append(conditions, "try("+found[1]+", false)")
			}
			module.WriteString(validation.ReplaceAllString(block, ""))
		}
	}
	fmt.Fprintf(&module, "\nlocals {\n  objects = try(concat([], %s), null)\n}\n", strings.Join(objects, ",\n"))
	fmt.Fprintf(&module, "output \"result\" {\n  sensitive = true\n  value = jsonencode({ Valid = alltrue([%s]), Evaluates = local.objects != null, Objects = local.objects })\n}\n", strings.Join(conditions, ", "))
	first := len(e.calls)
	folder := fmt.Sprint("output", first)
	WriteFile(e.workspace.t, e.workspace.Path(folder+"/main.tf"), module.String())
	for _, set := range sets {
		call := fmt.Sprintf("module \"set%d\" {\n  source = \"./%s\"\n", len(e.calls), folder)
		for _, name := range slices.Sorted(maps.Keys(set)) {
			call += fmt.Sprintf("  %s = jsondecode(base64decode(%q))\n", name, base64.StdEncoding.EncodeToString([]byte(asJSON(set[name]))))
		}
		e.calls = append(e.calls, call+"}\n")
	}
	return first
}

// Run returns an evaluation for each set, in the order in which they were added.
func (e *Evaluator) Run() []Evaluation {
	w, results := e.workspace, make([]string, len(e.calls))
	for i := range e.calls {
		results[i] = fmt.Sprintf("jsondecode(module.set%d.result)", i)
	}
	WriteFile(w.t, w.Path("main.tf"), strings.Join(e.calls, "")+"output \"results\" {\n  sensitive = true\n  value = jsonencode(["+strings.Join(results, ", ")+"])\n}\n")
	w.Init()
	w.Apply()
	var evaluations []Evaluation
	if err := json.Unmarshal([]byte(w.Command("output", "-raw", "results").Run(w.t)), &evaluations); err != nil {
		w.t.Fatal(err)
	}
	return evaluations
}

// DifferencesFromHelm compares an evaluation with two renderings by Helm. It passes over what differs between those, which the chart generates.
// The server takes an empty value for none, and Terraform needs the namespace that Helm implies.
func (e Evaluation) DifferencesFromHelm(first, second []Object) (found []Difference) {
	byName := func(objects []Object) Value {
		named := map[string]Value{}
		for _, o := range objects {
			if o = *o.DeepCopy(); o.GetAnnotations()["helm.sh/hook"] == "" {
				o.SetNamespace("")
				named[o.GetKind()+"/"+o.GetName()] = o.Object
			}
		}
		var plain Value // whose numbers are all of one type
		_ = json.Unmarshal([]byte(asJSON(named)), &plain)
		return withoutEmpty(plain)
	}
	var own []Object
	for _, object := range e.Objects {
		own = append(own, Object{Object: object})
	}
	generated := Differences(byName(first), byName(second))
	return slices.DeleteFunc(Differences(byName(own), byName(first)), func(d Difference) bool {
		return slices.ContainsFunc(generated, func(other Difference) bool { return other.Path == d.Path })
	})
}

func withoutEmpty(value Value) Value {
	for key, entry := range entries(value) {
		if entries(value)[key] = withoutEmpty(entry); entries(value)[key] == nil {
			delete(entries(value), key)
		}
	}
	for i, item := range items(value) {
		items(value)[i] = withoutEmpty(item)
	}
	if slices.Contains([]string{`""`, "{}", "[]"}, asJSON(value)) {
		return nil
	}
	return value
}
