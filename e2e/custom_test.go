package e2e

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// customCase is a kind in two releases. The CRD stays as it is unless nextFields is set.
type customCase struct {
	kind               customKind
	fields, nextFields string
	spec, nextSpec     string
	// want is the live spec in the end.
	want string
	// needsDeclare marks one whose first release is refused without the flag.
	needsDeclare bool
}

var customCases = []customCase{{
	kind: "Queue", fields: "lanes: " + listOf(objectOf("name: "+textSchema+", retry: "+objectOf("after: "+textSchema+", times: {type: integer, default: 5}"))),
	spec: "lanes: [{name: slow, retry: {after: dusk}}]", nextSpec: "lanes: [{name: fast}, {name: slow, retry: {after: dusk}}]",
	want: `{"lanes":[{"name":"fast"},{"name":"slow","retry":{"after":"dusk","times":5}}]}`,
}, {
	kind: "Menu", fields: "meals: " + listOf(objectOf("dishes: "+listOf(objectOf("name: "+textSchema+", hot: {type: boolean, default: true}, extras: "+openSchema)))),
	spec: "meals: [{dishes: [{name: soup}, {name: ice, hot: false}]}]", nextSpec: "meals: [{dishes: [{name: ice, hot: false}, {name: pie}, {name: tea}]}]",
	want: `{"meals":[{"dishes":[{"hot":false,"name":"ice"},{"hot":true,"name":"pie"},{"hot":true,"name":"tea"}]}]}`, needsDeclare: true,
}, {
	kind: "Team", fields: "members: " + mapOf(objectOf("role: "+textSchema)),
	spec: "members: {ann: {role: lead}, bob: {}}", nextSpec: "members: {ann: {}, cat: {role: null}}",
	want: `{"members":{"ann":{},"cat":{}}}`, needsDeclare: true,
}, {
	kind: "Panel", fields: "dials: " + mapOf("{x-kubernetes-preserve-unknown-fields: true}"),
	spec: "dials: {mode: eco, level: 1}", nextSpec: "dials: {mode: eco, level: 2, lit: true}",
	want: `{"dials":{"level":2,"lit":true,"mode":"eco"}}`, needsDeclare: true,
}, {
	kind: "Disk", fields: "bytes: {x-kubernetes-int-or-string: true}, fill: {type: number, default: 0.7}",
	spec: "bytes: 21474836480", nextSpec: "bytes: 42949672961",
	want: `{"bytes":42949672961,"fill":0.7}`,
}, {
	kind: "Feed", fields: "inputs: " + listOf(objectOf("url: "+textSchema)), nextFields: "inputs: " + listOf(objectOf("url: "+textSchema+", options: "+openSchema)),
	spec: "inputs: [{url: a}, {url: b}]", nextSpec: "inputs: [{url: a}, {url: b, options: {deep: 1}}]",
	want: `{"inputs":[{"url":"a"},{"options":{"deep":1},"url":"b"}]}`,
}, {
	kind: "Fleet", fields: "ships: " + mapOf(objectOf("port: "+textSchema+", cargo: "+textSchema)),
	spec: "ships: {one: {port: a, cargo: tea}}", nextSpec: "ships: {one: {port: a}}",
	want: `{"ships":{"one":{"port":"a"}}}`,
}}

func TestCustomShapesInstallAndUpgrade(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	var old, next string
	var resources []string
	for _, c := range customCases {
		old, next = old+c.kind.release(c.fields, c.spec), next+c.kind.release(cmp.Or(c.nextFields, c.fields), c.nextSpec)
		resources = append(resources, c.kind.main())
	}
	finalized := strings.NewReplacer("kind: Queue, metadata: {", "kind: Queue, metadata: {finalizers: [example.com/mine], ")
	old, next = finalized.Replace(old), finalized.Replace(next)

	i := newInstallation(t, stack.NewCluster(t))
	refused := i.errorsOf(old)
	for _, c := range customCases {
		wantEqual(t, string(c.kind)+" is refused with the flag's name", strings.Contains(refused[string(c.kind)].Remedy, "--schemaless declare"), c.needsDeclare)
	}
	i.flags = append(i.flags, "--schemaless", "declare")
	i.regenerate(old)
	i.Install()
	i.cluster.Kubectl("patch", "queue/main", "--field-manager=operator", "--type=json", "-p", `[{"op":"add","path":"/metadata/finalizers/-","value":"example.com/theirs"}]`).Run(t)
	i.WantEmptyPlan()
	wantEqual(t, "the empty entry", i.cluster.Get("team/main", "{.spec.members.bob}"), "{}")
	uids := i.uids(resources...)

	i.regenerate(next)
	i.applyStages()
	i.WantEmptyPlan()
	for _, c := range customCases {
		wantEqual(t, string(c.kind), i.cluster.Get(c.kind.main(), "{.spec}"), c.want)
	}
	wantEqual(t, "the UIDs", i.uids(resources...), uids)
	wantEqual(t, "the finalizers", i.cluster.Get("queue/main", "{.metadata.finalizers}"), `["example.com/mine","example.com/theirs"]`)
	wantEqual(t, "a finding advises the flag that is on", slices.ContainsFunc(i.release.Findings, func(f stack.Finding) bool {
		return !f.Fixed && strings.Contains(f.Remedy, "--schemaless declare")
	}), false)
	for resource, patch := range map[string]string{"menu/main": `{"meals":[{"dishes":[{"hot":"very"}]}]}`, "team/main": `{"members":{"ann":{"role":1}}}`} {
		outcome := i.cluster.Kubectl("patch", resource, "--type=merge", "-p", `{"spec":`+patch+`}`).Try(t)
		wantEqual(t, "the server still validates "+resource, strings.Contains(outcome.Stderr, "must be of type"), true)
	}
}

func TestKubectlManifestWaitsForDeletions(t *testing.T) {
	t.Parallel()
	const lock = customKind("Lock")
	manifests := strings.Replace(lock.release("door: "+textSchema, "door: front"), "name: main", "name: main, finalizers: [example.com/operator]", 1) +
		workload("Deployment", "operator", "replicas: 0", "", image1)
	i := newInstallation(t, stack.NewCluster(t), "--resource-type", "kubectl_manifest")
	i.regenerate(manifests)
	i.Init()
	i.Apply()
	// The test acts as a slow operator, and must still be installed when it lets the resource go.
	finalizeDuring := func(verb string, args ...string) {
		done := make(chan stack.Run, 1)
		go func() { defer close(done); done <- i.Try(verb, args...) }()
		i.cluster.Eventually("the deletion", func() bool { return i.cluster.Get(lock.main(), "{.metadata.deletionTimestamp}") != "" })
		select {
		case <-done:
			t.Fatalf("%s ended while the resource was still there", verb)
		case <-time.After(3 * time.Second):
		}
		wantEqual(t, "the operator's deletion", i.cluster.Get("deployment/operator", "{.metadata.deletionTimestamp}"), "")
		i.cluster.Kubectl("patch", lock.main(), "--type=merge", "-p", `{"metadata":{"finalizers":null}}`).Run(t)
		if err := (<-done).Err(); err != nil {
			t.Fatal(err)
		}
	}
	before := i.uids(lock.main())
	finalizeDuring("apply", "-replace=kubectl_manifest.lock_main")
	wantEqual(t, "the resource is new", i.uids(lock.main()) != before, true)
	finalizeDuring("destroy")
}
