package stack

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Release is what a vendor wrote, and how it was installed.
type Release struct {
	Objects []Object
	// Namespace is that of the objects that name none. It is "default" if empty.
	Namespace string
	// FieldManager is the name under which Terraform applied them. It is "Terraform" if empty.
	FieldManager string
	// Findings are those of the run that generated the configuration.
	Findings []Finding
}

// Judge returns an error unless the live objects are the release's, apart from what a finding excuses or a tolerance allows.
func (c *Cluster) Judge(release Release, tolerances ...Tolerance) error {
	c.t.Helper()
	return Unexplained(c.Compare(release), release.Findings, tolerances...)
}

// Compare returns, by object and then by path, where the live objects differ from what the server
// would store if the vendor's replaced them. Applying on top could not see a value that should be gone.
func (c *Cluster) Compare(release Release) []Difference {
	c.t.Helper()
	release.Namespace, release.FieldManager = cmp.Or(release.Namespace, "default"), cmp.Or(release.FieldManager, "Terraform")
	c.AwaitControllers()
	trials := c.newTrials(release)
	c.runTrials(trials, release)
	if !slices.ContainsFunc(trials, func(t *trial) bool { return t.live == nil || appliedBy(*t.live, release.FieldManager) }) {
		c.t.Fatalf("%s applied none of the %d objects, so all of their fields would pass as another manager's", release.FieldManager, len(trials))
	}
	var differences []Difference
	for _, t := range trials {
		// Alone, kubectl's error is this object's. A conflict means only that a controller wrote between our two calls.
		for attempt := 0; t.stored == nil && attempt < 5 && (attempt == 0 || strings.Contains(t.problem, "(Conflict)")); attempt++ {
			c.runTrials([]*trial{t}, release)
		}
		differences = append(differences, t.differences()...)
	}
	slices.SortStableFunc(differences, func(a, b Difference) int { return cmp.Compare(a.Object.String(), b.Object.String()) })
	return differences
}

// trial is one object on its way through a comparison.
type trial struct {
	vendor Object
	// sent is the vendor's object as the dry run gets it, and stored is the server's answer.
	live, sent, stored *Object
	problem            string
}

// identity tells objects apart across a kind's versions.
type identity struct {
	group string
	Reference
}

func identify(object Object) identity {
	return identity{object.GroupVersionKind().Group, ReferenceTo(object)}
}

// newTrials keeps the last definition of each object, as kubectl would.
func (c *Cluster) newTrials(release Release) []*trial {
	var trials []*trial
	position := map[identity]int{}
	for _, object := range release.Objects {
		vendor := *object.DeepCopy()
		if isLegacyCRD(vendor) {
			var err error
			if vendor, err = convertLegacyCRD(vendor, release.Findings); err != nil {
				c.t.Fatalf("%s: %v", Name(object), err)
			}
		}
		vendor.SetNamespace(cmp.Or(vendor.GetNamespace(), release.Namespace)) // kubectl drops it from a cluster-scoped kind
		if i, defined := position[identify(vendor)]; defined {
			trials[i].vendor = vendor
			continue
		}
		position[identify(vendor)] = len(trials)
		trials = append(trials, &trial{vendor: vendor})
	}
	return trials
}

// runTrials takes at most three calls of kubectl, however many the objects.
func (c *Cluster) runTrials(trials []*trial, release Release) {
	c.t.Helper()
	var vendors, replacements, creations []Object
	for _, t := range trials {
		vendors = append(vendors, t.vendor)
	}
	live := c.ask(vendors, "get", "--show-managed-fields")
	for _, t := range trials {
		if t.live, t.sent = live.about(t.vendor), nil; t.live == nil {
			t.problem = "it is missing: " + live.complaint
			continue
		}
		t.sent = t.vendor.DeepCopy()
		if err := carryOver(t.sent, *t.live, c.ourManager(t.sent, *t.live, release.FieldManager)); err != nil {
			c.t.Fatalf("%s: %v", Name(t.vendor), err)
		}
		t.sent.SetNamespace(t.live.GetNamespace())
		t.sent.SetUID("") // an export's identity belongs to another cluster
		if canBeReplaced(t.vendor) {
			t.sent.SetResourceVersion(t.live.GetResourceVersion())
			replacements = append(replacements, *t.sent)
		} else {
			makeStandIn(t.sent)
			creations = append(creations, *t.sent)
		}
	}
	replaced, created := c.ask(replacements, "replace", "--dry-run=server"), c.ask(creations, "create", "--dry-run=server")
	for _, t := range trials {
		if t.sent == nil {
			continue
		}
		answers := replaced
		if !canBeReplaced(t.vendor) {
			answers = created
		}
		t.stored, t.problem = answers.about(*t.sent), "the server refuses the vendor's object: "+answers.complaint
	}
}

func (t *trial) differences() []Difference {
	reference := ReferenceTo(*cmp.Or(t.live, &t.vendor))
	if t.stored == nil {
		return []Difference{{Object: reference, Problem: t.problem}}
	}
	live, stored := *t.live, *t.stored
	if !canBeReplaced(live) {
		takeAllocations(&stored, live)
	}
	for _, object := range []Object{live, stored} {
		for _, path := range counters {
			unstructured.RemoveNestedField(object.Object, path...)
		}
	}
	differences := Differences(live.Object, stored.Object)
	for i := range differences {
		differences[i].Object = reference
	}
	return differences
}

// counters are the server's records of changes, which would only repeat another difference.
var counters = [][]string{
	{"metadata", "generation"},
	{"metadata", "managedFields"},
	{"metadata", "resourceVersion"},
	{"metadata", "annotations", "deprecated.daemonset.template.generation"},
}

// answers are what one call of kubectl printed. It goes on past an object that fails.
type answers struct {
	objects   map[identity]*Object
	complaint string
}

func (c *Cluster) ask(objects []Object, args ...string) answers {
	c.t.Helper()
	if len(objects) == 0 {
		return answers{}
	}
	command := c.Kubectl(append(args, "-f", "-", "-o", "json")...)
	command.Stdin = JSON(c.t, objects...)
	outcome := command.Try(c.t)
	found := answers{map[identity]*Object{}, strings.TrimSpace(outcome.Stderr)}
	for _, object := range Parse(c.t, outcome.Stdout) {
		found.objects[identify(object)] = &object
	}
	return found
}

func (a answers) about(object Object) *Object {
	clusterScoped := identify(object)
	clusterScoped.Namespace = ""
	return cmp.Or(a.objects[identify(object)], a.objects[clusterScoped])
}

func (a answers) byReference() map[Reference]Object {
	objects := map[Reference]Object{}
	for id, object := range a.objects {
		objects[id.Reference] = *object
	}
	return objects
}
