package plan

import (
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/admission"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// placement orders a plan so that each service that the server calls answers before it is needed.
type placement struct {
	*Plan
	needs needs
	// earlyGroups are those of the custom resources that a server needs in order to start.
	earlyGroups map[string]bool
}

// placeAroundServices settles the waits and the stages that webhooks, conversions and APIServices call for.
func (p *Plan) placeAroundServices(notes *report.Notes) {
	callers := slices.DeleteFunc(slices.Clone(p.Objects), func(o *Object) bool { return len(admission.Clients(o.Root)) == 0 })
	if len(callers) == 0 {
		return
	}
	place := placement{p, p.readNeeds(), map[string]bool{}}
	if p.Wait == nil || *p.Wait {
		for _, caller := range callers {
			place.awaitServers(caller)
		}
	}
	for _, o := range p.Objects {
		// An uninstall must remove these while their operator runs, whether or not its webhook admits them.
		if o.IsCustom() && len(place.earlyGroups) > 0 {
			place.putLast(o)
		}
	}
	for _, caller := range callers {
		if admission.IsConfiguration(caller.ID) && caller.Facts.Hook == nil {
			place.placeWebhooks(caller, notes)
		}
	}
}

// awaitServers waits for the workloads that an object has the server call, and puts each after what it needs.
func (p placement) awaitServers(caller *Object) {
	for _, client := range admission.Clients(caller.Root) {
		for _, server := range p.needs.servers(client) {
			makers := append(p.needs.lateMakers(server), p.needs.possibleMakers(server)...)
			if source := p.needs.injectedFrom(caller); source != nil {
				makers = append(makers, source)
			}
			if !builtin.RollsOut(server.Root) || slices.ContainsFunc(makers, (*Object).isLateHook) {
				continue
			}
			server.awaited = &resource.Wait{Rollout: true}
			for _, maker := range makers {
				server.movedTo, p.earlyGroups[maker.ID.GroupKind().Group] = object.StageDependent, true
				p.earlyGroups[tree.Text(maker.Root, "spec", "issuerRef", "group")] = true
			}
		}
	}
}

func (p placement) putLast(o *Object) {
	if o.Facts.Hook == nil && (!o.IsCustom() || !p.earlyGroups[o.ID.GroupKind().Group]) {
		o.movedTo = object.StageAdmitted
	}
}

// placeWebhooks applies a configuration together with its servers, since an operator may not become ready until it finds
// its configuration. One that could refuse the operator's own objects, or that may not answer in this apply, stays after them.
func (p placement) placeWebhooks(configuration *Object, notes *report.Notes) {
	admitted, refusable := p.admittedBy(configuration)
	servers, answers := p.answering(configuration)
	if !answers {
		noteLateWebhook(configuration, admitted, notes)
		return
	}
	isOwn := func(o *Object) bool { return !o.IsCustom() && p.needs.mayBeNeededBy(servers, o) }
	if !slices.ContainsFunc(refusable, func(o *Object) bool { return isOwn(o) && o.Stage == object.StageWorkloads }) {
		for _, server := range servers {
			configuration.movedTo = max(configuration.movedTo, server.appliedIn())
		}
	}
	for _, o := range admitted {
		if !isOwn(o) && o.appliedIn() <= configuration.appliedIn() {
			p.putLast(o)
		}
	}
	if slices.ContainsFunc(refusable, func(o *Object) bool { return o.appliedIn() > configuration.appliedIn() }) {
		p.awaitBundles(configuration)
	}
}

// admittedBy returns the objects that could follow a configuration and that it admits, and those of them that it may refuse.
// Pods may need any other object in order to start.
func (p placement) admittedBy(configuration *Object) (admitted, refusable []*Object) {
	webhooks := admission.Webhooks(configuration.Root)
	for _, o := range p.Objects {
		if o.Facts.Hook != nil || o.Stage != object.StageWorkloads && !o.IsCustom() && o.ID.Kind != "Ingress" {
			continue
		}
		calling := slices.DeleteFunc(slices.Clone(webhooks), func(w admission.Webhook) bool { return !p.needs.admits(w, o) })
		if len(calling) > 0 {
			admitted = append(admitted, o)
		}
		if slices.ContainsFunc(calling, func(w admission.Webhook) bool { return w.FailsClosed }) {
			refusable = append(refusable, o)
		}
	}
	return admitted, refusable
}

// answering returns a configuration's servers, and whether the apply can wait until all its webhooks answer. One with a URL is taken to run already.
func (p placement) answering(configuration *Object) (servers []*Object, answers bool) {
	for _, client := range admission.Clients(configuration.Root) {
		if _, callsService := admission.ServiceOf(client); !callsService {
			continue
		}
		own := p.needs.servers(client)
		if !slices.ContainsFunc(own, func(o *Object) bool { return o.awaited != nil }) || lacksBundle(client) && !p.needs.getsBundleInTime(configuration) {
			return nil, false
		}
		servers = append(servers, own...)
	}
	return servers, true
}

// awaitBundles waits for the injector, which is often another process than the server.
func (p placement) awaitBundles(configuration *Object) {
	fields := map[string]string{}
	for _, client := range admission.Clients(configuration.Root) {
		if path := client.Path.Key("caBundle"); lacksBundle(client) && configuration.Type.CanWaitFor(path) {
			fields[path.String()] = ".+"
		}
	}
	if len(fields) > 0 && !p.adoptsSilently(configuration) {
		configuration.awaited = &resource.Wait{Fields: fields}
	}
}

func lacksBundle(client tree.Match) bool {
	_, callsService := admission.ServiceOf(client)
	return callsService && tree.IsAbsent(tree.Get(client.Value, "caBundle"))
}

// noteLateWebhook is for a resource that a mutating webhook first sees at an update, when the provider expects no change from it.
func noteLateWebhook(configuration *Object, admitted []*Object, notes *report.Notes) {
	for _, o := range admitted {
		if configuration.ID.GroupKind() == admission.Mutating && o.IsCustom() && o.Limits().ComparesResult {
			notes.Add(filters.Info, report.RuleOverrides, o.Root, configuration.ID.String()+" is installed after this resource, since the apply cannot wait for it to answer; "+
				"the first update may therefore fail once as inconsistent", "apply again")
		}
	}
}
