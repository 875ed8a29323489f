package e2e

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// databaseSpec is how an operator would hold the resource.
type databaseSpec struct {
	Size       int               `json:"size"`
	Timeout    int               `json:"timeout"`
	Parameters map[string]string `json:"parameters"`
	Plugins    []string          `json:"plugins"`
	Zones      []string          `json:"zones"`
	Backup     *struct {
		Bucket string `json:"bucket"`
		Keep   int    `json:"keep"`
	} `json:"backup,omitempty"`
	Containers []struct {
		Name  string `json:"name"`
		Image string `json:"image"`
	} `json:"containers"`
}

// The containers have an open field, so the provider types their list by its length.
const databaseSchema = `size: {type: integer}, timeout: {type: integer}, parameters: {type: object, additionalProperties: {type: string}},
  plugins: {type: array, items: {type: string}}, zones: {type: array, items: {type: string}},
  backup: {type: object, properties: {bucket: {type: string}, keep: {type: integer}}},
  containers: {type: array, items: {type: object, properties: {name: {type: string}, image: {type: string}, extra: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}`

func (s *databaseSpec) complete() {
	s.Timeout, s.Zones, s.Parameters["workers"] = 30, []string{"a", "b"}, fmt.Sprint(2*s.Size)
	if !slices.Contains(s.Plugins, "base") {
		s.Plugins = append(s.Plugins, "base")
	}
	if s.Backup != nil {
		s.Backup.Keep = 7
	}
	for n := range s.Containers {
		s.Containers[n].Name = cmp.Or(s.Containers[n].Name, "run-"+s.Containers[n].Image)
	}
}

func TestAWebhookMayComeAfterItsResource(t *testing.T) {
	t.Parallel()
	const database = customKind("Database")
	release := database.release(databaseSchema, "size: 1, parameters: {cache: small}, containers: [{image: db}]")
	i := newInstallation(t, stack.NewClusterWithWebhooks(t))
	i.regenerate(release)
	i.Install()
	// An earlier release's order had the same effect: the server first calls the webhook at an update.
	webhook := mutatingWebhook(t, "databases", (*databaseSpec).complete)
	i.regenerate(webhook + release)
	i.Apply()
	wantEqual(t, "what the webhook filled in", i.cluster.Get(database.main(), "{.spec.timeout}"), "30")
	i.regenerate(webhook + release)
	i.WantEmptyPlan()
}

func TestAWebhookMayAddAndFillIn(t *testing.T) {
	t.Parallel()
	const database = customKind("Database")
	webhook := mutatingWebhook(t, "databases", (*databaseSpec).complete)
	i := newInstallation(t, stack.NewClusterWithWebhooks(t))
	apply := func(spec, want string) {
		t.Helper()
		i.regenerate(webhook + database.release(databaseSchema, spec))
		i.Install()
		i.WantEmptyPlan()
		wantEqual(t, "the spec", i.cluster.Get(database.main(), "{.spec.parameters} {.spec.plugins[*]} {.spec.containers[*].name} {.spec.timeout} {.spec.backup.keep}"), want)
	}
	apply("size: 1, parameters: {cache: small, log: all}, plugins: [geo], containers: [{image: db}]", `{"cache":"small","log":"all","workers":"2"} geo base run-db 30 `)
	apply("size: 2, parameters: {cache: small, log: all}, plugins: [geo], containers: [{image: db}], backup: {bucket: b}", `{"cache":"small","log":"all","workers":"4"} geo base run-db 30 7`)
	apply("size: 2, parameters: {cache: large}, plugins: [text], containers: [{image: proxy}, {image: db}], backup: {bucket: b}", `{"cache":"large","workers":"4"} text base run-proxy run-db 30 7`)
	const last = "size: 3, parameters: {cache: large}, plugins: [text], containers: [{image: proxy}, {image: db}], backup: {bucket: b}"
	apply(last, `{"cache":"large","workers":"6"} text base run-proxy run-db 30 7`)

	i.replaceAs("someone", database.main(), "/spec/backup/bucket", `"edited"`)
	i.Apply()
	wantEqual(t, "a field that has drifted", i.cluster.Get(database.main(), "{.spec.backup.bucket}"), "b")
}
