package fn_test

import (
	"context"
	"fmt"
	"io"
	"slices"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/fn"
)

// Every name that a release exported stands here with its type, so that
// breaking one fails the build. Add to this file, and never take from it.
var (
	text    string
	flag    bool
	texts   []string
	shared  *filters.Context
	keySets map[string][]string

	_ = fetch.Client{Dir: text, Stdin: io.Reader(nil), CacheDir: text, Offline: flag, MaxBytes: int64(fetch.DefaultMaxBytes), Progress: io.Writer(nil), Ignore: text}
	_ = fetch.Request{Address: text, Pin: fetch.Pin{Digest: text, Commit: text}}
	_ = fetch.Source{Files: []fetch.File{{Name: text, Data: []byte(nil), InFolder: flag, Listed: flag}}, Pin: fetch.Pin{}, Unpinned: texts}
	_ = []error{fetch.ErrChanged, fn.ErrFindings}
	_ = fn.Function{Client: fetch.Client{}, Log: io.Writer(nil)}

	_ func(*fetch.Client, context.Context, ...fetch.Request) ([]fetch.Source, error) = (*fetch.Client).Fetch
	_ func(*fetch.Client, string) (string, bool)                                     = (*fetch.Client).Identify
	_ func(fn.Function, context.Context, io.Reader, io.Writer) error                 = fn.Function.Run
	_ func(*filters.Context, filters.Settings) []filters.Rule                        = filters.All
	_ func(*filters.Context, *yaml.RNode, string)                                    = (*filters.Context).SetFile
	_ func(*filters.Context) []filters.Finding                                       = (*filters.Context).Findings
	_ func(*filters.Context, *yaml.RNode) []filters.Finding                          = (*filters.Context).FindingsFor

	_ filters.Rule = ownRule{}

	_ = filters.Context{Target: filters.Target(0), With: []*yaml.RNode{}}
	_ = filters.Settings{
		Include: texts, Exclude: texts, Namespace: text, KubeVersion: text, Status: filters.StatusMode(text), Schemaless: filters.SchemalessMode(text),
		Declared: keySets, StripDescriptions: flag, KeepBookkeeping: flag, Staged: flag,
	}
	_ = filters.Finding{
		Severity: filters.Severity(text), Rule: text, Object: filters.Object{APIVersion: text, Kind: text, Namespace: text, Name: text}, Path: text,
		Position: filters.Position{File: text, Line: len(text)}, Message: text, Remedy: text, Fixed: flag, Effect: filters.Effect(text), Terraform: text,
	}
)

// ownRule is a caller's own rule, which needs these methods and no more.
type ownRule struct {
	kio.FilterFunc
}

func (ownRule) Name() string   { return "own" }
func (ownRule) Reason() string { return "" }

func TestReleasedRulesKeepTheirNames(t *testing.T) {
	for name, rule := range map[string]filters.Rule{
		"select":             filters.Select{Context: shared, Include: texts, Exclude: texts, Namespace: text},
		"bookkeeping":        filters.Bookkeeping{Context: shared, Keep: flag},
		"removed-api":        filters.RemovedAPIs{Context: shared, KubeVersion: text},
		"namespace":          filters.Namespace{Context: shared, Namespace: text},
		"duplicate-object":   filters.DuplicateObjects{Context: shared},
		"name":               filters.Names{Context: shared},
		"status":             filters.Status{Context: shared, Mode: filters.StatusAuto},
		"server-fields":      filters.ServerFields{Context: shared},
		"string-data":        filters.StringData{Context: shared},
		"ca-bundle":          filters.CABundle{Context: shared},
		"overwritten-fields": filters.OverwrittenFields{Context: shared},
		"zero-values":        filters.ZeroValues{Context: shared},
		"quantities":         filters.Quantities{Context: shared},
		"encodings":          filters.Encodings{Context: shared},
		"custom-nulls":       filters.CustomNulls{Context: shared},
		"unsendable":         filters.Unsendable{Context: shared},
		"descriptions":       filters.Descriptions{Context: shared, Strip: flag},
		"schemaless":         filters.Schemaless{Context: shared, Mode: filters.SchemalessAnnotate, Declared: keySets},
		"builtin-schema":     filters.BuiltInSchema{Context: shared},
		"custom-schema":      filters.CustomSchema{Context: shared},
		"computed-fields":    filters.ComputedFields{Context: shared},
		"two-stages":         filters.TwoStages{Context: shared, Staged: flag},
		"unicode":            filters.Unicode{Context: shared},
		"secret-in-plan":     filters.SecretsInPlans{Context: shared},
	} {
		if listed := slices.ContainsFunc(filters.All(nil, filters.Settings{}), func(r filters.Rule) bool { return r.Name() == name }); rule.Name() != name || !listed {
			t.Errorf("%s is now %s (listed: %v)", name, rule.Name(), listed)
		}
	}
}

func TestReleasedConstantsKeepTheirValues(t *testing.T) {
	got := fmt.Sprint(
		[]filters.Target{filters.Kubectl, filters.KubernetesManifest, filters.KubectlManifest},
		[]filters.Severity{filters.Info, filters.Warning, filters.Error},
		[]filters.Effect{filters.Rejected, filters.Inconsistent, filters.Dropped, filters.Differs, filters.Replaced, filters.DryRun},
		[]filters.StatusMode{filters.StatusAuto, filters.StatusStrip, filters.StatusRelocate, filters.StatusKeep},
		[]filters.SchemalessMode{filters.SchemalessAnnotate, filters.SchemalessDeclare, filters.SchemalessIgnore},
	)
	if got != "[0 1 2] [info warning error] [reject inconsistent drop differ replace dry-run] [auto strip relocate keep] [annotate declare ignore]" {
		t.Error(got)
	}
}
