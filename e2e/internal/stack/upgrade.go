package stack

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// Criterion is one of the things that an upgrade must get right.
type Criterion string

// The criteria, worded as the columns of a table.
const (
	Applies     Criterion = "applies"
	Converges   Criterion = "next plan empty"
	KeepsData   Criterion = "nothing recreated that holds data"
	SameMeaning Criterion = "live objects are the new release's"
	MatchesDiff Criterion = "`diff` predicts the plan"
)

// Criteria lists every Criterion.
var Criteria = []Criterion{Applies, Converges, KeepsData, SameMeaning, MatchesDiff}

// Fault is one way in which an upgrade misses a criterion.
type Fault struct {
	Criterion Criterion
	// Object is zero if the fault is the whole run's.
	Object Reference
	Detail string
}

func (f Fault) String() string { return fmt.Sprintf("[%s] %s", f.Criterion, f.Detail) }

// Sources are one release's files, and the objects in them that are to be installed.
type Sources struct {
	Files   []string
	Objects []Object
}

// Upgrade is two releases, for a module.
type Upgrade struct {
	Old, New Sources
	// Namespace is that of the objects that name none.
	Namespace string
	// Flags go to both generations and to `vendorize diff`.
	Flags []string
	// OneApply leaves out the apply that targets the first stage.
	OneApply bool
}

// Verdict is what came of an upgrade.
type Verdict struct {
	Faults []Fault
	// Before and After hold the live objects of each release.
	Before, After map[Reference]Object
}

// Meets reports whether no fault concerns the criterion.
func (v Verdict) Meets(criterion Criterion) bool {
	return !slices.ContainsFunc(v.Faults, func(f Fault) bool { return f.Criterion == criterion })
}

// JudgeUpgrade installs the old release, and then regenerates and applies the new one.
// It goes on past an object that fails, so that one run judges all of them.
func (c *Cluster) JudgeUpgrade(upgrade Upgrade) Verdict {
	c.t.Helper()
	flags := append([]string{"--namespace", upgrade.Namespace}, upgrade.Flags...)
	u := upgradeRun{Workspace: c.NewWorkspace(), objects: map[string]Reference{}, stages: [][]string{{"-target=module.crds"}, nil}}
	if upgrade.OneApply {
		u.stages = u.stages[1:]
	}
	u.Generate(slices.Concat(flags, upgrade.Old.Files)...)
	u.applyStages("the install")
	c.AwaitControllers()
	u.Before = c.liveObjects(upgrade.Old.Objects, upgrade.Namespace)

	findings := u.Generate(slices.Concat(flags, upgrade.New.Files, []string{"--allow-removal", "*"})...)
	actions, last := u.applyStages("the upgrade")
	if last.failed {
		u.recordErrors(Applies, "the upgrade", u.applyHeldBack(last))
	}
	u.judgeForecast(forecast(c.t, upgrade, flags), actions)
	for _, difference := range c.Compare(Release{Objects: upgrade.New.Objects, Namespace: upgrade.Namespace, Findings: findings}) {
		if Unexplained([]Difference{difference}, findings) != nil {
			u.fault(SameMeaning, difference.Object, difference.String())
		}
	}
	u.judgeNextPlan()
	u.After = c.liveObjects(upgrade.New.Objects, upgrade.Namespace)
	u.judgeRecreations()
	return u.Verdict
}

type upgradeRun struct {
	*Workspace
	Verdict
	// objects holds those of both releases, by the name of their Terraform resource.
	objects map[string]Reference
	// stages holds the arguments of each apply.
	stages [][]string
}

func (u *upgradeRun) fault(criterion Criterion, object Reference, detail string) {
	u.Faults = append(u.Faults, Fault{criterion, object, detail})
}

// applyStages does as the module's README says, and returns what Terraform planned for each object.
func (u *upgradeRun) applyStages(step string) (actions map[Reference]string, last Run) {
	maps.Copy(u.objects, u.recordedObjects())
	u.Init()
	actions = map[Reference]string{}
	for _, args := range u.stages {
		last = u.Try("apply", args...)
		u.recordErrors(Applies, step, last)
		for address, action := range last.Actions {
			if object, isObject := u.objectAt(address); isObject && actions[object] == "" {
				actions[object] = action
			}
		}
		for address := range last.Actions {
			if helper := secretHelper.FindStringSubmatch(address); helper != nil && actions[u.objects[helper[1]]] == "" {
				actions[u.objects[helper[1]]] = "update"
			}
		}
	}
	return actions, last
}

// secretHelper matches the resources through which Terraform updates a Secret, and captures the Secret's name.
var secretHelper = regexp.MustCompile(`^kubernetes_(?:secret_v1_data|labels|annotations)\.(\w+)_(?:own|clear|drop)\b`)

func (u *upgradeRun) objectAt(address string) (Reference, bool) {
	object, found := u.objects[manifestName(address)]
	return object, found
}

func (u *upgradeRun) recordErrors(criterion Criterion, step string, run Run) {
	known := len(u.Faults)
	for _, d := range run.Diagnostics {
		if d.Severity == "error" {
			object, _ := u.objectAt(d.resource())
			u.fault(criterion, object, fmt.Sprintf("%s fails at %s: %s: %.600s", step, d.resource(), d.Summary, d.Detail))
		}
	}
	if err := run.Err(); err != nil && len(u.Faults) == known {
		u.fault(criterion, Reference{}, fmt.Sprintf("%s: %v", step, err))
	}
}

func (u *upgradeRun) judgeForecast(foretold, planned map[Reference]string) {
	all := maps.Clone(foretold)
	maps.Copy(all, planned)
	for _, object := range sortedReferences(all) {
		if foretold[object] != planned[object] {
			u.fault(MatchesDiff, object, fmt.Sprintf("%s: diff says %q, and Terraform %q", object, foretold[object], planned[object]))
		}
	}
}

func (u *upgradeRun) judgeNextPlan() {
	run := u.Try("plan")
	u.recordErrors(Converges, "the next plan", run)
	for _, address := range slices.Sorted(maps.Keys(run.Actions)) {
		object, _ := u.objectAt(address)
		u.fault(Converges, object, fmt.Sprintf("%s: the next plan says %s", address, run.Actions[address]))
	}
}

// dataless kinds lose nothing when they are recreated. Any other kind is taken to hold data.
var dataless = []string{
	"CSIDriver", "ClusterRoleBinding", "DaemonSet", "Deployment", "IngressClass", "Job", "PriorityClass", "RoleBinding", "RuntimeClass", "StorageClass",
}

func (u *upgradeRun) judgeRecreations() {
	for _, object := range sortedReferences(u.After) {
		before, existed := u.Before[object]
		if after := u.After[object]; existed && before.GetUID() != after.GetUID() && !slices.Contains(dataless, object.Kind) {
			u.fault(KeepsData, object, fmt.Sprintf("%s has a new UID", object))
		}
	}
}

// liveObjects returns those of the objects that exist.
func (c *Cluster) liveObjects(objects []Object, namespace string) map[Reference]Object {
	return c.ask(c.inNamespace(objects, namespace), "get").byReference()
}
