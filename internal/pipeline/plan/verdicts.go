package plan

import (
	"cmp"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/pipeline/change"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// judge puts every hazard to the user's consent, and reports the outcome. pending holds the addresses that are to leave the state.
func (p *Plan) judge(earlier memory.Memory, pending []memory.Forgotten, exposures []facts.Exposure, notes *report.Notes) {
	hazards := parallel.Map(pending, func(f memory.Forgotten) change.Hazard { return p.awaitHandover(f, earlier) })
	hazards = append(hazards, change.GuardLost(earlier, p.Memory)...)
	hazards = append(hazards, change.GuardExposed(exposures, p.Target, earlier.Lasts)...)
	for _, c := range p.Changes {
		hazards = append(hazards, c.Hazards...)
	}
	p.Consent.Spent = earlier.Accepted
	p.Verdicts = p.Consent.Judge(hazards, selection.Scopes{Definitions: p.Definitions})
	p.Memory.Accepted = change.Spend(p.Verdicts)
	refusals := report.Notes{Files: notes.Files}
	for i, v := range p.Verdicts {
		o := p.byKey[v.Object.Key()]
		if v.Gate == change.Awaited && !v.Answered {
			p.keepForgetting(pending[i], v)
		}
		var finding *filters.Finding
		switch root := cmp.Or(o, &Object{}).Root; {
		case v.Gate == change.Reviewed, v.Gate == change.Awaited && (v.Answered || o == nil && v.SpentEntry == ""):
			continue
		case v.Refuses():
			finding = refusals.Add(filters.Error, v.Rule, root, v.Message, v.Remedy())
		default:
			finding = notes.Add(filters.Warning, v.Rule, root, v.Message, v.Remedy())
		}
		if finding.Object, finding.Fixed = filters.Object(v.Object), v.Gate == change.Awaited; len(v.Paths) > 0 {
			finding.Path = v.Paths[0]
		}
	}
	p.Refusals = refusals.Findings
}
