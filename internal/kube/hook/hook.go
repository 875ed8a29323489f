// Package hook reads the annotations that make a chart's object a Helm hook.
package hook

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Helm's annotations.
const (
	Annotation       = "helm.sh/hook"
	PolicyAnnotation = "helm.sh/hook-delete-policy"
	weightAnnotation = "helm.sh/hook-weight"
)

// The phases of an install and of an upgrade.
const (
	PreInstall  = "pre-install"
	PostInstall = "post-install"
	PreUpgrade  = "pre-upgrade"
	PostUpgrade = "post-upgrade"
)

// Phases lists them in the order in which they decide a hook's place.
var Phases = []string{PreInstall, PostInstall, PreUpgrade, PostUpgrade}

// Pod is the kind, beside Job, whose end Helm waits for.
var Pod = object.GroupKind{Kind: "Pod"}

// Hook is what an object's annotations ask of Helm.
type Hook struct {
	Weight int
	// Runs marks a Job or a Pod. Any other hook only has to exist.
	Runs bool
	// Transient marks one that is gone from the cluster once Helm has succeeded.
	Transient bool

	phases, policies []string
}

// Read returns nil for an object that is no hook.
func Read(root *tree.Node) *Hook {
	h := &Hook{phases: words(root, Annotation), policies: words(root, PolicyAnnotation)}
	if len(h.phases) == 0 {
		return nil
	}
	kind := object.Identify(root).GroupKind()
	h.Weight, _ = strconv.Atoi(tree.Text(object.Annotation(root, weightAnnotation))) // Helm too takes any other text for 0
	h.Runs = kind == object.Job || kind == Pod
	h.Transient = kind != object.CRD && slices.Contains(h.policies, "hook-succeeded") ||
		kind == object.Job && !tree.IsAbsent(tree.Get(root, "spec", "ttlSecondsAfterFinished"))
	return h
}

func words(root *tree.Node, key string) []string {
	return strings.Fields(strings.ToLower(strings.ReplaceAll(tree.Text(object.Annotation(root, key)), ",", " ")))
}

// Has reports whether the hook, which may be nil, has one of the phases.
func (h *Hook) Has(phases ...string) bool {
	return h != nil && slices.ContainsFunc(phases, func(phase string) bool { return slices.Contains(h.phases, phase) })
}

// AtInstall reports whether Helm creates the hook at an install.
func (h *Hook) AtInstall() bool { return h.Has(PreInstall, PostInstall) }

// AtUpgrade reports whether Helm creates the hook at an upgrade.
func (h *Hook) AtUpgrade() bool { return h.Has(PreUpgrade, PostUpgrade) }

// Phase returns the first of [Phases] that the hook has, or "".
func (h *Hook) Phase() string {
	for _, phase := range Phases {
		if h.Has(phase) {
			return phase
		}
	}
	return ""
}

// IsEarly reports whether its place is before the release's ordinary objects.
func (h *Hook) IsEarly() bool { return h.Phase() == PreInstall || h.Phase() == PreUpgrade }

// RunsOnce reports whether it is a Job or a Pod that only an install runs.
func (h *Hook) RunsOnce() bool { return h.AtInstall() && h.Runs && !h.AtUpgrade() }

// AsksForDeletion reports whether its policy has it deleted when it ends.
func (h *Hook) AsksForDeletion() bool {
	return slices.Contains(h.policies, "hook-succeeded") || slices.Contains(h.policies, "hook-failed")
}
