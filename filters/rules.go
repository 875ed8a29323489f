package filters

import "sigs.k8s.io/kustomize/kyaml/kio"

// Rule is a filter that can explain itself.
type Rule interface {
	kio.Filter
	// Name is what findings and --skip call the rule.
	Name() string
	// Reason says what the rule does, and why.
	Reason() string
}

// Settings are the settings of all rules. The zero value gives the defaults.
type Settings struct {
	Include, Exclude  []string
	Namespace         string
	KubeVersion       string
	Status            StatusMode
	Schemaless        SchemalessMode
	Declared          map[string][]string // see [Schemaless]
	StripDescriptions bool
	// KeepBookkeeping is for a pipeline whose reader or orchestrator needs its annotations back.
	KeepBookkeeping bool
	// Staged says that CRDs are applied before the other objects are planned.
	Staged bool
}

// All returns every rule, in the order in which they should run.
func All(c *Context, s Settings) []Rule {
	return []Rule{
		Select{Context: c, Include: s.Include, Exclude: s.Exclude, Namespace: s.Namespace},
		Bookkeeping{Context: c, Keep: s.KeepBookkeeping},
		RemovedAPIs{Context: c, KubeVersion: s.KubeVersion},
		Namespace{Context: c, Namespace: s.Namespace},
		DuplicateObjects{Context: c},
		hooks{c}, // many of which have no name
		Names{Context: c},
		installedVersion{c, s.KubeVersion},
		Status{Context: c, Mode: s.Status}, // these two before ServerFields removes the signs of a cluster export
		CABundle{Context: c},
		ServerFields{Context: c},
		variables{c}, // before the rules that wrap them, or write the defaults that depend on them
		StringData{Context: c},
		OverwrittenFields{Context: c},
		ZeroValues{Context: c},
		Quantities{Context: c},
		Encodings{Context: c},
		duplicateItems{c},
		clusterMade{c},
		CustomNulls{Context: c},
		Unsendable{Context: c},
		customDefaults{c}, // which count among the keys to declare
		Descriptions{Context: c, Strip: s.StripDescriptions},
		Schemaless{Context: c, Mode: s.Schemaless, Declared: s.Declared},
		BuiltInSchema{Context: c},
		CustomSchema{Context: c},
		customShapes{c}, // after the checks, which need the types that it takes off
		largeIntegers{c},
		mapEntries{c},
		respelling{c},
		ComputedFields{Context: c},
		TwoStages{Context: c, Staged: s.Staged},
		Unicode{Context: c},
		SecretsInPlans{Context: c},
		jobLifetime{c},
		replicas{c},
		sharedFields{c},
		serverDefaults{c, s.KubeVersion},
		allocated{c},
		featureGates{c, s.KubeVersion},
		replacement{c},
		statusStep{c},
		typeLimits{c},
		digest{c}, // last, so that it covers every change
	}
}
