package plan

import (
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

func (p *Plan) waitForReadiness(notes *report.Notes) {
	if p.waitForCRDs(); p.Wait != nil && *p.Wait {
		p.waitForWorkloads(notes)
	}
}

// waitForWorkloads makes each workload wait for its rollout, so that the later stages find it running.
func (p *Plan) waitForWorkloads(notes *report.Notes) {
	// Such as a certificate, whose Secret exists only once the custom resource does.
	madeLater := map[object.ID]*Object{}
	for _, o := range p.Objects {
		if name := tree.Text(o.Root, "spec", "secretName"); o.IsCustom() && name != "" {
			madeLater[object.ID{Namespace: o.ID.Namespace, Name: name}] = o
		}
	}
	for _, o := range p.Objects {
		if o.Wait != nil || o.Stage != object.StageWorkloads || !slices.Contains([]string{"Deployment", "DaemonSet", "StatefulSet"}, o.ID.Kind) {
			continue
		}
		why := ""
		for _, volume := range tree.Find(o.Root, secretVolumes) {
			if maker := madeLater[object.ID{Namespace: o.ID.Namespace, Name: tree.Text(volume.Value, "secretName")}]; maker != nil && !tree.IsTrue(tree.Get(volume.Value, "optional")) {
				why = "its pods need a Secret that " + maker.ID.String() + " makes later"
			}
		}
		if !builtin.RollsOut(o.Root) {
			why = "its strategy has no rollout"
		}
		if why == "" {
			o.Wait = &resource.Wait{Rollout: true}
			continue
		}
		notes.Add(filters.Warning, report.RuleOverrides, o.Root, "--wait does not wait for this workload, since "+why, "to wait for something else, set objects[].wait")
	}
}

var secretVolumes = tree.MustParsePath("spec.template.spec.volumes[*].secret")

// waitForCRDs makes each CRD wait until it is established, wherever resources may follow it.
func (p *Plan) waitForCRDs() {
	if !p.Target.Staged && !slices.ContainsFunc(p.Objects, (*Object).IsCustom) {
		return
	}
	for _, o := range p.Objects {
		// A CRD that is adopted is established already, and a wait that watches for news of it might get none.
		if o.Stage == object.StageCRDs && o.Wait == nil && (!p.Adopts() || !o.Limits().Adopts) {
			o.Wait = &resource.Wait{Conditions: []resource.Condition{{Type: "Established", Status: "True"}}}
		}
	}
}
