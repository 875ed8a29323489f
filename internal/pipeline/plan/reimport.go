package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// refuseReimport asks the user to take an object out of the state and import it again. It is nil if it leaves the output.
func (p *Plan) refuseReimport(o *Object, before memory.Object, path, message string, obstacles []crd.Obstacle) {
	accept := "regenerate with --accept " + shell.Quote(before.ID.String())
	steps := []string{"run " + terraform("state", "rm", p.installedAddress(before, o)), accept}
	if t := resource.TypeNamed(before.ResourceType); t != nil && t.Limits().Releases {
		steps = append(steps, "run "+forgetRelease(before.ID))
	}
	if o == nil {
		steps = append(steps, "if the object is to go, run `"+shell.Join(append([]string{"kubectl"}, p.servedID(before.ID).KubectlArguments("delete")...))+"`")
		p.Refusals = append(p.Refusals, Refusal{ID: before.ID, Path: path, Message: message, Steps: strings.Join(steps, "; ")})
		return
	}
	if o.ReplacedOnChange() {
		steps[1] += " and --schemaless declare, since Terraform replaces a schemaless resource that it imports"
	}
	if definition := p.Definitions[o.ID.GroupKind()]; definition != nil {
		steps = append(steps, p.applyDefinition(definition))
	}
	takeover := memory.Takeover{Computed: o.dropped(before)}
	if p.outgrows(o, before) || slices.ContainsFunc(obstacles, func(obstacle crd.Obstacle) bool { return obstacle.InCluster }) {
		steps, takeover = append(steps, o.rewriteSteps(before)...), memory.Takeover{}
	}
	if o.Adopts = true; !o.limits().Releases {
		steps = append(steps, "run "+terraform("import", o.address(), o.Type.ImportID(o.ID)))
	}
	steps = append(steps, "run "+terraform("apply"))
	if p.Target.Folder {
		o.takeOver(takeover)
	}
	p.Refusals = append(p.Refusals, Refusal{ID: o.ID, Path: path, Message: message, Steps: strings.Join(steps, "; ") + childModuleAdvice})
}

const childModuleAdvice = "; if the output is a child module, put module.NAME. in front of each address"

func terraform(args ...string) string {
	return "`" + shell.Join(append([]string{"terraform"}, args...)) + "`"
}

// address returns where Terraform has the object. In a map of manifests, the user has named the resource.
func (o *Object) address() string {
	if !o.addressed {
		return fmt.Sprintf("%s.NAME[%q]", o.Type.Name(), o.ID.Key())
	}
	return o.FullAddress()
}

func (p *Plan) installedAddress(before memory.Object, o *Object) string {
	if before.Name == "" && o != nil {
		return o.address()
	}
	name := cmp.Or(before.Name, baseName(before.ID))
	return resource.InModule(p.moduleOf(builtin.Stage(before.ID)), cmp.Or(before.ResourceType, resource.DefaultType().Name())+"."+name)
}

// servedID returns an ID under which kubectl can still reach an object whose version may be gone.
func (p *Plan) servedID(id object.ID) object.ID {
	if definition := p.Definitions[id.GroupKind()]; definition != nil && definition.Storage() != nil {
		id.APIVersion = definition.Kind.Group + "/" + definition.Storage().Name
	} else if replacement := builtin.Replacement(id, cmp.Or(p.Release, builtin.Newest)); replacement != "" {
		id.APIVersion = replacement
	}
	return id
}

func (p *Plan) applyDefinition(definition *crd.Definition) string {
	emitted := p.byKey[memory.DefinitionKey(definition.Name)]
	if emitted == nil {
		return "apply the new CRD"
	}
	return "run " + terraform("apply", "-target="+cmp.Or(emitted.Module, emitted.address()))
}

// guardStoredVersions refuses a CRD that drops the version in which its resources are stored, as the server would.
func (p *Plan) guardStoredVersions(remembered memory.Memory) {
	first, _ := p.Stages()
	for _, o := range first {
		before := remembered.Object(o.ID)
		if o.Stage != object.StageCRDs || o.isUnchanged(before) {
			continue
		}
		old, next := crd.Read(before.Written().Manifest), crd.Read(o.Root)
		if old.Storage() == nil || next.Storage() == nil || next.Version(old.Storage().Name) != nil {
			continue
		}
		stored := next.Storage().Name
		steps := []string{
			"run " + o.kubectl("patch", "--type=json", "-p", string(tree.JSON(storageSwitch(old, stored)))),
			"run `" + shell.Join([]string{"kubectl", "get", old.Name, "--all-namespaces", "--output=json"}) + " | kubectl replace -f -` if it has any resources",
			"run " + o.kubectl("patch", "--subresource=status", "--type=merge", "-p", string(tree.JSON(tree.MapOf("status", tree.MapOf("storedVersions", tree.Strings(stored)))))),
			"regenerate with --accept " + shell.Quote(o.ID.String()),
		}
		o.takeOver(memory.Takeover{ForceConflicts: true})
		message := "the CRD drops " + old.Storage().Name + ", in which its resources are stored, so the server refuses the update until they are stored as " + stored
		p.Refusals = append(p.Refusals, Refusal{ID: o.ID, Path: "spec.versions", Message: message, Steps: strings.Join(steps, "; ")})
	}
}

// storageSwitch returns the JSON patch after which a CRD stores another version. One that it lacks is added with an open schema.
func storageSwitch(old *crd.Definition, name string) *tree.Node {
	patch := tree.List()
	add := func(op, path string, value *tree.Node) {
		operation := tree.Texts("op", op, "path", "/spec/versions/"+path)
		tree.Append(operation, "value", value)
		patch.Content = append(patch.Content, operation)
	}
	for i, version := range old.Versions {
		if version.Storage || version.Name == name {
			add("replace", fmt.Sprintf("%d/storage", i), tree.Bool(version.Name == name))
		}
	}
	if old.Version(name) == nil {
		version, _ := decode.JSON(`{"served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}`)
		tree.Append(version, "name", tree.String(name))
		add("add", "-", version)
	}
	return patch
}

func (p *Plan) noteRefusals(notes *report.Notes) {
	accepted := p.selects(p.Accept, parallel.Map(p.Refusals, func(r Refusal) object.ID { return r.ID }))
	for i, refusal := range p.Refusals {
		var root *tree.Node
		severity, o := filters.Error, p.byKey[refusal.ID.Key()]
		if o != nil {
			root = o.Root
		}
		if accepted[i] && (o == nil || !o.ReplacedOnChange()) {
			severity = filters.Warning
		}
		finding := notes.Add(severity, report.RuleHandover, root, refusal.Message, refusal.Steps)
		finding.Object, finding.Path = filters.Object(refusal.ID), refusal.Path
	}
}
