package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/admission"
	"github.com/vendorize/vendorize/internal/kube/rbac"
	"github.com/vendorize/vendorize/internal/kube/workload"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
)

// needs tells what the objects of a plan need of each other once they run.
type needs struct {
	admission.Cluster
	byKey     map[string]*Object
	grants    rbac.Grants
	workloads []*Object
	pods      map[*Object]workload.Pod
	// makers holds the custom resources by the NAMESPACE/NAME of each Secret that they may make.
	makers map[string]*Object
	// foreign holds the custom resources of operators that the plan does not install.
	foreign []*Object
}

var webhookGroups = tree.MustParsePath("webhooks[*].rules[*].apiGroups[*]")

// ownGroups returns the API groups that the plan's CRDs and webhooks name.
func (p *Plan) ownGroups() map[string]bool {
	groups := map[string]bool{}
	for _, o := range p.Objects {
		if o.Stage == object.StageCRDs {
			groups[tree.Text(o.Root, "spec", "group")] = true
		}
		for _, group := range tree.Find(o.Root, webhookGroups) {
			groups[group.Value.Value] = true
		}
	}
	return groups
}

func (p *Plan) readNeeds() needs {
	roots := parallel.Map(p.Objects, func(o *Object) *tree.Node { return o.Root })
	n := needs{
		Cluster: admission.NewCluster(slices.Concat(p.References, roots), p.Definitions), byKey: p.byKey, grants: rbac.Read(roots),
		pods: map[*Object]workload.Pod{}, makers: map[string]*Object{},
	}
	own := p.ownGroups()
	for _, o := range p.Objects {
		if pod := workload.PodOf(o.Root); pod.Root != nil {
			n.workloads, n.pods[o] = append(n.workloads, o), pod
		}
		if !o.IsCustom() || o.Facts.Hook != nil && o.Facts.Hook.IsEarly() {
			continue
		}
		if !own[o.ID.GroupKind().Group] {
			n.foreign = append(n.foreign, o)
		} else if !strings.HasSuffix(o.ID.Kind, "Certificate") && !strings.HasSuffix(o.ID.Kind, "Secret") {
			continue // such a resource names a Secret in order to read it
		}
		// A certificate names its Secret, and a sealed or an external secret may leave it at its own name.
		if named := cmp.Or(tree.Text(o.Root, "spec", "secretName"), tree.Text(o.Root, "spec", "target", "name")); named != "" {
			n.makers[o.ID.Namespace+"/"+named], n.makers[o.ID.Namespace+"/"+o.ID.Name] = o, o
		} else if strings.HasSuffix(o.ID.Kind, "Secret") {
			n.makers[o.ID.Namespace+"/"+o.ID.Name] = o
		}
	}
	return n
}

// servers returns the workloads behind the Service that a client calls.
func (n needs) servers(client tree.Match) (servers []*Object) {
	id, _ := admission.ServiceOf(client)
	if service := n.byKey[id.Key()]; service != nil {
		for _, o := range n.workloads {
			if o.runsForGood() && o.Facts.Hook == nil && n.pods[o].IsBehind(service.Root) {
				servers = append(servers, o)
			}
		}
	}
	return servers
}

// lateMakers returns the custom resources and the late hooks that make a Secret without which a workload cannot start.
func (n needs) lateMakers(o *Object) (makers []*Object) {
	for _, secret := range n.pods[o].RequiredSecrets() {
		if given := n.byKey[secret.Key()]; given != nil {
			if given.isLateHook() {
				makers = append(makers, given)
			}
			continue
		}
		if maker := n.makers[secret.Namespace+"/"+secret.Name]; maker != nil {
			makers = append(makers, maker)
			continue
		}
		// Whatever its roles allow, a workload cannot make what it needs in order to start.
		creators := slices.DeleteFunc(n.runningAs(n.grants.Creators(secret)), func(creator *Object) bool { return creator == o })
		if !slices.ContainsFunc(creators, func(creator *Object) bool { return !creator.isLateHook() }) {
			makers = append(makers, creators...)
		}
	}
	return makers
}

// possibleMakers returns other operators' resources in a workload's namespace, if it needs something that nothing is known to make.
func (n needs) possibleMakers(o *Object) []*Object {
	isUnmade := func(secret object.ID) bool {
		return n.byKey[secret.Key()] == nil && n.makers[secret.Namespace+"/"+secret.Name] == nil
	}
	if !n.pods[o].HasDriverVolume() && !slices.ContainsFunc(n.pods[o].RequiredSecrets(), isUnmade) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.foreign), func(other *Object) bool { return other.ID.Namespace != o.ID.Namespace || other.Facts.Hook != nil })
}

// injectedFrom returns the custom resource whose certificate an injector is to write into an object, or nil.
func (n needs) injectedFrom(o *Object) *Object {
	source, _ := admission.Injection(o.Root)
	return n.makers[source]
}

// getsBundleInTime reports whether something is known to write a configuration's caBundle before the late hooks run.
func (n needs) getsBundleInTime(configuration *Object) bool {
	_, asksForIt := admission.Injection(configuration.Root)
	writers := n.runningAs(n.grants.Writers(configuration.ID))
	return asksForIt || !slices.ContainsFunc(writers, (*Object).isLateHook) && slices.ContainsFunc(writers, func(o *Object) bool { return o.Facts.Hook == nil })
}

func (n needs) runningAs(accounts []rbac.Account) []*Object {
	return slices.DeleteFunc(slices.Clone(n.workloads), func(o *Object) bool { return !slices.Contains(accounts, n.pods[o].Account()) })
}

// admits reports whether a webhook may be called for an object, or for its pods.
func (n needs) admits(webhook admission.Webhook, o *Object) bool {
	pod := n.pods[o].Root
	return n.Calls(webhook, o.Root) || pod != nil && n.Calls(webhook, pod)
}

// mayBeNeededBy reports whether a built-in object may be part of what makes some servers, or any other operator, run.
func (n needs) mayBeNeededBy(servers []*Object, o *Object) bool {
	pod, isWorkload := n.pods[o]
	return o.awaited != nil || isWorkload && n.grants.Binds(pod.Account()) ||
		isWorkload && slices.ContainsFunc(servers, func(server *Object) bool { return server.ID.Namespace == o.ID.Namespace })
}

func (o *Object) isLateHook() bool { return o.Facts.Hook != nil && !o.Facts.Hook.IsEarly() }

// appliedIn returns the stage in which the object is applied.
func (o *Object) appliedIn() object.Stage { return cmp.Or(o.movedTo, o.Stage) }
