package change

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// world describes two outputs in YAML. What it leaves unset is a module of kubernetes_manifest resources.
type world struct {
	old, next string
	// formerType and nextType name the resource types, and target is the output's if it is no module.
	formerType, nextType string
	target               *facts.Target
	adjust               func(*memory.Memory, *Output)
}

var module = facts.Module

func (w world) output(t *testing.T, text, typeName string) Output {
	output := Output{Target: *cmp.Or(w.target, &module)}
	var roots []*tree.Node
	if text != "" {
		roots = testkit.Parse(t, text)
	}
	output.Definitions = crd.NewIndex(roots)
	for _, root := range roots {
		id := object.Identify(root)
		o := State{Schema: output.Definitions.VersionOf(id), Facts: &facts.Object{Replaceable: output.Target.HasBlocks() && builtin.LossOf(id, root).Replaced == ""}}
		o.Resource = resource.Resource{Root: root, ID: id, Stage: builtin.Stage(id), Name: resource.BaseName(id), Module: output.Target.ModuleOf(id)}
		if output.Target.ForTerraform() {
			o.Type = cmp.Or(resource.TypeNamed(typeName), resource.DefaultType())
		}
		output.Objects = append(output.Objects, o)
	}
	return output
}

func (w world) changes(t *testing.T) []*Change {
	earlier := memory.Memory{Objects: map[string]memory.Object{}}
	for _, c := range Compute(memory.Memory{}, w.output(t, w.old, w.formerType)) {
		before := memory.Of(memory.Written{Manifest: c.After.Root})
		if before.Name, before.Trigger = c.After.Name, c.After.Trigger; c.After.Type != nil {
			before.ResourceType, before.Block = c.After.Type.Name(), c.After.Block
		}
		earlier.Objects[c.ID.Key()] = before
	}
	output := w.output(t, w.next, w.nextType)
	if w.adjust != nil {
		w.adjust(&earlier, &output)
	}
	return Compute(earlier, output)
}

func document(apiVersion, kind, name, body string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}\n", apiVersion, kind, name, body)
}

func claim(spec string) string {
	return document("v1", "PersistentVolumeClaim", "a", "spec: {"+spec+"}")
}

func deployment(selector string) string {
	return document("apps/v1", "Deployment", "a", "spec: {selector: {matchLabels: {a: "+selector+"}}}")
}

func job(image string) string {
	return document("batch/v1", "Job", "a", "spec: {template: {spec: {containers: [{image: "+image+"}]}}}")
}

// definition takes versions as "NAME SCHEMA", and stores the last.
func definition(versions ...string) string {
	for i, text := range versions {
		name, schema, _ := strings.Cut(text, " ")
		versions[i] = fmt.Sprintf("{name: %s, served: true, storage: %v, schema: {openAPIV3Schema: {type: object, %s}}}", name, i == len(versions)-1, schema)
	}
	return document("apiextensions.k8s.io/v1", "CustomResourceDefinition", "boxes.example.com",
		"spec: {group: example.com, names: {kind: Box}, scope: Cluster, versions: ["+strings.Join(versions, ", ")+"]}")
}

func box(version, spec string) string {
	return document("example.com/"+version, "Box", "a", "spec: "+spec)
}

const (
	open  = "x-kubernetes-preserve-unknown-fields: true"
	sized = "properties: {spec: {type: object, properties: {size: {type: integer}, limits: {type: object, properties: {cpu: {type: string}}}}}}"
)

func TestActions(t *testing.T) {
	two := definition("v1 "+sized, "v2 "+sized)
	for name, c := range map[string]struct {
		world
		want, forecast Action
	}{
		"new":                 {world{next: claim("")}, Create, Create},
		"the same":            {world{old: claim(""), next: claim("")}, Keep, Keep},
		"changed":             {world{old: claim(""), next: claim("volumeName: a")}, Update, Update},
		"gone":                {world{old: claim("")}, Destroy, Destroy},
		"an immutable field":  {world{old: deployment("a"), next: deployment("b")}, Replace, Replace},
		"schemaless":          {world{old: definition("v1 "+open) + box("v1", "{a: 1}"), next: definition("v1 "+open) + box("v1", "{a: 2}")}, Replace, Replace},
		"a new version":       {world{old: two + box("v1", "{}"), next: two + box("v2", "{}")}, HandOver, Update},
		"a new resource type": {world{old: claim(""), next: claim(""), nextType: resource.UnlimitedType().Name()}, HandOver, Update},
		"disowned": {world{old: claim(""), adjust: func(_ *memory.Memory, o *Output) {
			o.Disowned = []object.ID{{APIVersion: "v1", Kind: "PersistentVolumeClaim", Name: "a"}}
		}}, Forget, Keep},
		"a new setting":    {world{old: claim(""), next: claim(""), adjust: func(_ *memory.Memory, o *Output) { o.Objects[0].FieldManager = "me" }}, Keep, Update},
		"a new dependency": {world{old: claim(""), next: claim(""), adjust: func(_ *memory.Memory, o *Output) { o.Objects[0].DependsOn = []string{"local.a"} }}, Keep, Keep},
	} {
		t.Run(name, func(t *testing.T) {
			changes := c.changes(t)
			last := changes[len(changes)-1]
			if forecast := last.Forecast(&cmp.Or(last.After, &State{}).Resource); last.Action != c.want || forecast != c.forecast {
				t.Errorf("got %q and the forecast %q, want %q and %q", last.Action, forecast, c.want, c.forecast)
			}
		})
	}
}

func TestComputeChangesNoArgument(t *testing.T) {
	var given *Output
	two := definition("v1 "+sized, "v2 "+sized)
	changes := world{old: two + box("v1", "{size: 1}"), next: two + box("v2", "{}"), adjust: func(_ *memory.Memory, o *Output) { given = o }}.changes(t)
	if before, after := given.Objects[1], changes[1].After; before.Name != "box_a" || len(before.Computed) > 0 || after.Name != "box_a_v2" || len(after.Computed) == 0 {
		t.Errorf("%s with %v became %s with %v", before.Name, before.Computed, after.Name, after.Computed)
	}
}
