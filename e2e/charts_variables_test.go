package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// commonValues are those that differ between one team's clusters, each with its type and two values.
var commonValues = []struct{ name, declared, first, second string }{
	{"replicas", "number", "1", "3"},
	{"resources", "any", `{"requests": {"cpu": "250m"}}`, `{"limits": {"memory": "1Gi"}, "requests": {"memory": "64Mi"}}`},
	{"selector", "map(string)", "{}", `{"pool": "tools", "zone": "b"}`},
	{"tolerations", "list(any)", "[]", `[{"key": "dedicated", "operator": "Exists"}]`},
	{"service", "string", `"ClusterIP"`, `"LoadBalancer"`},
	{"annotations", "map(string)", "{}", `{"example.com/scheme": "internal", "example.com/idle": "60"}`},
	{"tag", "string", `"v1.2.3"`, `"v9.0.0"`},
	{"metrics", "bool", "true", "false"},
}

// chartKeys has each chart's key for each of those, or - where it has none.
var chartKeys = map[string]string{
	"aws-load-balancer-controller": "replicaCount resources nodeSelector tolerations - serviceAnnotations image.tag serviceMonitor.enabled",
	"cert-manager":                 "replicaCount resources nodeSelector tolerations webhook.serviceType serviceAnnotations image.tag prometheus.enabled",
	"external-dns":                 "- resources nodeSelector tolerations - service.annotations image.tag serviceMonitor.enabled",
	"gatekeeper":                   "replicas controllerManager.resources controllerManager.nodeSelector controllerManager.tolerations service.type podAnnotations image.release -",
	"grafana":                      "replicas resources nodeSelector tolerations service.type service.annotations image.tag serviceMonitor.enabled",
	"ingress-nginx":                "controller.replicaCount controller.resources controller.nodeSelector controller.tolerations controller.service.type controller.service.annotations controller.image.tag controller.metrics.enabled",
	"karpenter":                    "replicas controller.resources nodeSelector tolerations - service.annotations controller.image.tag serviceMonitor.enabled",
	"metrics-server":               "replicas resources nodeSelector tolerations service.type service.annotations image.tag metrics.enabled",
	"node-feature-discovery":       "master.replicaCount master.resources master.nodeSelector master.tolerations - master.annotations image.tag prometheus.enable",
	"reloader":                     "reloader.deployment.replicas reloader.deployment.resources reloader.deployment.nodeSelector reloader.deployment.tolerations - reloader.deployment.pod.annotations image.tag reloader.podMonitor.enabled",
	"vault":                        "server.ha.replicas server.resources server.nodeSelector server.tolerations server.service.type server.service.annotations server.image.tag serverTelemetry.serviceMonitor.enabled",
	"velero":                       "- resources nodeSelector tolerations metrics.service.type metrics.service.annotations image.tag metrics.enabled",
}

// withValue sets a value at a path of keys, and returns the map.
func withValue(values map[string]stack.Value, path string, value stack.Value) map[string]stack.Value {
	if key, rest, nested := strings.Cut(path, "."); nested {
		below, _ := values[key].(map[string]stack.Value)
		values[key] = withValue(maps.Collect(maps.All(below)), rest, value)
	} else {
		values[key] = value
	}
	return values
}

// judgeVariables makes each value a variable by itself, and then all that can be one together. It returns the row of the table.
func judgeVariables(t *testing.T, name, chart, fixed string) (row string, can, all int) {
	keys, evaluator := strings.Fields(chartKeys[name]), stack.NewEvaluator(t)
	type trial struct {
		columns  []int
		position int
	}
	var trials []trial
	try := func(columns ...int) bool {
		values, variables, sets := decode[map[string]stack.Value](t, fixed), "", []map[string]stack.Value{{}, {}}
		for _, i := range columns {
			v := commonValues[i]
			withValue(values, keys[i], "${var."+v.name+"}")
			variables += fmt.Sprintf("%s: {type: %q}, ", v.name, v.declared)
			sets[0][v.name], sets[1][v.name] = decode[stack.Value](t, v.first), decode[stack.Value](t, v.second)
		}
		text, _ := json.Marshal(values)
		spec := fmt.Sprintf("exclude: [CustomResourceDefinition], variables: {%s}, helm: {values: %s, apiVersions: [monitoring.coreos.com/v1]}", variables, text)
		if _, refusal := syncChart(t, chart, "format: hcl, output: out.tf, namespace: vendor, kubeVersion: '1.34', "+spec); refusal != "" {
			_, cause, _ := strings.Cut(refusal, "error [")
			t.Logf("%v is refused: %.400s", columns, cmp.Or(cause, refusal))
			return false
		}
		output, _ := syncChart(t, chart, asWritten+", "+spec)
		trials = append(trials, trial{columns, evaluator.Add(output, sets)})
		return true
	}
	var possible []int
	row = "| " + name
	for i, key := range keys {
		word := "-"
		if key != "-" {
			if all, word = all+1, "no"; try(i) {
				word, possible = "yes", append(possible, i)
			}
		}
		row += " | " + word
	}
	if !try(possible...) {
		t.Error("the values can be variables only one at a time")
	}
	evaluations := evaluator.Run()
	for _, trial := range trials {
		for j := range 2 {
			values := decode[map[string]stack.Value](t, fixed)
			for _, i := range trial.columns {
				withValue(values, keys[i], decode[stack.Value](t, []string{commonValues[i].first, commonValues[i].second}[j]))
			}
			render := func() []stack.Object {
				return slices.DeleteFunc(stack.Parse(t, helmTemplate(t, chart, values, "--api-versions", "monitoring.coreos.com/v1").Stdout), func(o stack.Object) bool { return o.GetKind() == "CustomResourceDefinition" })
			}
			evaluation := evaluations[trial.position+j]
			if differences := evaluation.DifferencesFromHelm(render(), render()); len(differences) > 0 || !evaluation.Valid {
				t.Errorf("%v with values %d (valid: %v, evaluates: %v): %.1500s", trial.columns, j, evaluation.Valid, evaluation.Evaluates, fmt.Sprint(differences))
			}
		}
	}
	return row + " |\n", len(possible), all
}

func TestVendorChartsTakeVariables(t *testing.T) {
	folder, fixed := vendorCharts(t)
	table, can, all := "| chart | replica count | resources | node selector | tolerations | service type | annotations | image tag | metrics switch |\n"+strings.Repeat("| --- ", 9)+"|\n", 0, 0
	for _, name := range slices.Sorted(maps.Keys(chartKeys)) {
		t.Run(name, func(t *testing.T) {
			row, possible, tried := judgeVariables(t, name, filepath.Join(folder, name), fixed[name])
			table, can, all = table+row, can+possible, all+tried
		})
	}
	if fmt.Printf("\n%s\n%d of %d\n\n", table, can, all); can*10 < all*9 {
		t.Error("fewer than nine in ten can be variables")
	}
}
