package plan

import (
	"cmp"
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

func (p *Plan) waitForReadiness(notes *report.Notes) {
	for _, o := range p.Objects {
		o.Wait = cmp.Or(o.Wait, o.awaited)
	}
	if p.waitForCRDs(); p.Wait != nil && *p.Wait {
		p.waitForWorkloads(notes)
	}
}

// waitForWorkloads makes each workload wait for its rollout, so that the later stages find it running.
func (p *Plan) waitForWorkloads(notes *report.Notes) {
	needs := p.readNeeds()
	for _, o := range p.Objects {
		if o.Wait != nil || !o.runsForGood() {
			continue
		}
		why := ""
		for _, maker := range needs.lateMakers(o) {
			why = "its pods need a Secret that " + maker.ID.String() + " makes later"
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

func (o *Object) runsForGood() bool {
	return o.Stage == object.StageWorkloads && slices.Contains([]string{"Deployment", "DaemonSet", "StatefulSet"}, o.ID.Kind)
}

// waitForCRDs makes each CRD wait until it is established, wherever resources may follow it.
func (p *Plan) waitForCRDs() {
	if p.Target != facts.Module && !slices.ContainsFunc(p.Objects, (*Object).IsCustom) {
		return
	}
	for _, o := range p.Objects {
		if o.Stage == object.StageCRDs && o.Wait == nil && !p.adoptsSilently(o) {
			o.Wait = &resource.Wait{Conditions: []resource.Condition{{Type: "Established", Status: "True"}}}
		}
	}
}

// adoptsSilently reports whether an object is ready already, so that a wait that watches for news of it might get none.
func (p *Plan) adoptsSilently(o *Object) bool { return p.Adopts() && o.Limits().Adopts }
