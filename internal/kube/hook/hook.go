// Package hook reads the annotations that make an object a hook. It spells Helm's
// events itself, since Helm's package for them brings client-go with it.
package hook

import (
	"cmp"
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

// phases lists them in the order in which they decide a hook's place.
var phases = []string{PreInstall, PostInstall, PreUpgrade, PostUpgrade}

// otherEvents are the rest of those that Helm knows.
var otherEvents = []string{"pre-delete", "post-delete", "pre-rollback", "post-rollback", "test", "test-success"}

// installEvents lists the annotations that make a hook, each with the events that are part of an install.
var installEvents = []struct {
	annotation string
	events     []string
}{
	{Annotation, []string{PreInstall, PostInstall, "crd-install"}},
	{"argocd.argoproj.io/hook", []string{"presync", "sync", "postsync"}},
}

// Pod is the kind, beside Job, whose end Helm waits for.
var Pod = object.GroupKind{Kind: "Pod"}

// Hook is what an object's annotations ask of Helm.
type Hook struct {
	Weight int
	// Runs marks a Job or a Pod. Any other hook only has to exist.
	Runs bool
	// Transient marks one that is gone from the cluster once Helm has succeeded.
	Transient bool

	events, policies []string
}

// Read returns nil for an object that is no hook.
func Read(root *tree.Node) *Hook {
	h := &Hook{events: words(root, Annotation), policies: words(root, PolicyAnnotation)}
	if strings.Join(h.events, "") == "" {
		return nil
	}
	kind := object.Identify(root).GroupKind()
	h.Weight, _ = strconv.Atoi(tree.Text(object.Annotation(root, weightAnnotation))) // Helm too takes any other text for 0
	h.Runs = kind == object.Job || kind == Pod
	h.Transient = kind != object.CRD && slices.Contains(h.policies, "hook-succeeded") ||
		kind == object.Job && !tree.IsAbsent(tree.Get(root, "spec", "ttlSecondsAfterFinished"))
	return h
}

// words splits an annotation as Helm does. It returns nil if the object does not have it.
func words(root *tree.Node, key string) (words []string) {
	if annotation := object.Annotation(root, key); annotation != nil {
		for word := range strings.SplitSeq(strings.ToLower(tree.Text(annotation)), ",") {
			words = append(words, strings.TrimSpace(word))
		}
	}
	return words
}

// Later returns the annotation that makes an object a hook of Helm or Argo CD, unless one of its events is part of an install.
func Later(root *tree.Node) (annotation string) {
	for _, tool := range installEvents {
		for _, event := range words(root, tool.annotation) {
			if slices.Contains(tool.events, event) {
				return ""
			} else if event != "" {
				annotation = cmp.Or(annotation, tool.annotation)
			}
		}
	}
	return annotation
}

// Has reports whether the hook, which may be nil, has one of the events.
func (h *Hook) Has(events ...string) bool {
	return h != nil && slices.ContainsFunc(events, func(event string) bool { return slices.Contains(h.events, event) })
}

// AtInstall reports whether Helm creates the hook at an install.
func (h *Hook) AtInstall() bool { return h.Has(PreInstall, PostInstall) }

// AtUpgrade reports whether Helm creates the hook at an upgrade.
func (h *Hook) AtUpgrade() bool { return h.Has(PreUpgrade, PostUpgrade) }

// Phase returns the one phase in which an apply can run the hook, or "" if it is of neither an install nor an upgrade.
func (h *Hook) Phase() string {
	for _, phase := range phases {
		if h.Has(phase) {
			return phase
		}
	}
	return ""
}

// Rank orders an object that is no hook first, then hooks by their phase, and those that have none last.
func (h *Hook) Rank() int {
	if h != nil && h.Phase() == "" {
		return len(phases)
	}
	return slices.Index(phases, h.Phase())
}

// UnknownEvent returns an event for which Helm would drop the object, such as the crd-install of Helm 2.
func UnknownEvent(root *tree.Node) (event string, found bool) {
	for _, event := range words(root, Annotation) {
		if !slices.Contains(phases, event) && !slices.Contains(otherEvents, event) {
			return event, true
		}
	}
	return "", false
}

// IsEarly reports whether its place is before the release's ordinary objects.
func (h *Hook) IsEarly() bool { return h.Phase() == PreInstall || h.Phase() == PreUpgrade }

// RunsOnce reports whether it is a Job or a Pod that only an install runs.
func (h *Hook) RunsOnce() bool { return h.AtInstall() && h.Runs && !h.AtUpgrade() }

// AsksForDeletion reports whether its policy has it deleted when it ends.
func (h *Hook) AsksForDeletion() bool {
	return slices.Contains(h.policies, "hook-succeeded") || slices.Contains(h.policies, "hook-failed")
}
