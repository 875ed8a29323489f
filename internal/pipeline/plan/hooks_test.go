package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/change"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/testkit"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// chartInput takes objects as "KIND NAME [PHASES [WEIGHT [POLICY]]]". One that is named plain is from no chart.
func chartInput(t *testing.T, digest string, objects ...string) Input {
	in := Input{Options: Options{Target: facts.Blocks}}
	release := &facts.Release{Name: "shop", Digest: digest, Variables: []string{"size", "token"}}
	for _, text := range objects {
		words := append(strings.Fields(text), "", "", "")
		apiVersion := "v1"
		if words[0] == "Job" {
			apiVersion = "batch/v1"
		}
		root := testkit.Parse(t, fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, annotations: {helm.sh/hook: %q, helm.sh/hook-weight: %q, helm.sh/hook-delete-policy: %q}}}",
			apiVersion, words[0], words[1], words[2], words[3], words[4]))[0]
		known := &facts.Object{Release: release, Hook: hook.Read(root)}
		if words[1] == "plain" {
			known = &facts.Object{}
		}
		in.Entries = append(in.Entries, Entry{Root: root, ID: object.Identify(root), Facts: known, Type: resource.DefaultType()})
	}
	return in
}

func planned(t *testing.T, in Input) *Plan {
	p, err := New(in, &report.Notes{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestHooksAreOrderedByPhaseWeightAndName(t *testing.T) {
	want := []string{
		"Namespace ns post-install", "Secret plain", "Job z pre-install -5", "ServiceAccount z pre-install", "ConfigMap z pre-install", "Job a pre-install", "Pod b pre-install",
		"Job c pre-install 2", "Job d pre-install 10", "ServiceAccount app", "Pod plain", "ConfigMap late post-install -9", "Job late post-install",
	}
	shuffled := slices.Clone(want)
	slices.Reverse(shuffled)
	objects := planned(t, chartInput(t, "1", shuffled...)).Objects
	for i, o := range objects {
		if !strings.HasPrefix(want[i], o.ID.Kind+" "+o.ID.Name) || i > 0 && !slices.Equal(o.DependsOn, slices.Sorted(slices.Values(objects[i-1].AwaitedAddresses()))) {
			t.Errorf("step %d is %s after %v, want %s", i, o.ID, o.DependsOn, want[i])
		}
		if checked := slices.Contains(o.AwaitedAddresses(), o.ResultAddress(o.Name)) && o.ResultAddress(o.Name) != o.Address(); checked != (o.Wait != nil) {
			t.Errorf("the result of %s is checked: %v", o.ID, checked)
		}
		if waits := o.Wait != nil; waits != (o.ID.Name != "plain" && o.Stage == object.StageWorkloads) {
			t.Errorf("%s is waited for: %v", o.ID, waits)
		}
	}
}

func TestWhenAHookRunsAgain(t *testing.T) {
	const once, always = "Job a pre-install", "Job a pre-install,pre-upgrade"
	for _, c := range []struct {
		name, old, next, digest string
		want                    change.Action
	}{
		{"the same release", always, always, "1", change.Keep},
		{"a new release", always, always, "2", change.Replace},
		{"a patched hook", always, always + " 5", "1", change.Replace},
		{"a changed install hook", once, once + " 5", "2", change.Keep},
		{"an install hook that becomes an upgrade hook", once, always, "2", change.Replace},
		{"an upgrade hook that becomes an install hook", always, once, "2", change.Keep},
		{"a new install hook", "ConfigMap b", once, "2", change.Keep},
		{"a new upgrade hook", "ConfigMap b", always, "2", change.Create},
		{"a hook that does not run", "Secret a pre-install,pre-upgrade", "Secret a pre-install,pre-upgrade", "2", change.Keep},
	} {
		t.Run(c.name, func(t *testing.T) {
			old, in := planned(t, chartInput(t, "1", c.old)), chartInput(t, c.digest, c.next)
			in.Memory = old.Memory
			if got := planned(t, in).Changes[0].Action; got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestHooksFollowVariablesAndKeepTheUsersWait(t *testing.T) {
	in := chartInput(t, "1", "Job a pre-install,pre-upgrade", "Job b pre-install")
	in.Variables = []resource.Variable{{Name: "other"}, {Name: "size"}, {Name: "token", Sensitive: true}}
	own := &resource.Wait{Fields: map[string]string{"status.active": "1"}}
	in.Entries[0].Settings.Wait = own
	objects := planned(t, in).Objects
	if got := fmt.Sprint(objects[0].TriggerVariables, objects[1].TriggerVariables); got != "[size] []" || objects[0].Wait != own {
		t.Errorf("the triggers follow %s, and the wait is %v", got, objects[0].Wait)
	}
}

func TestOnlyHooksThatHelmLeavesAreImported(t *testing.T) {
	in := chartInput(t, "1", "Job once pre-install", "Job gone pre-install,pre-upgrade 0 hook-succeeded", "Job left pre-install,pre-upgrade",
		"Secret gone pre-install 0 hook-succeeded", "Secret left pre-install", "Job kept pre-upgrade")
	in.Import = true
	p := planned(t, in)
	var imported []string
	for _, o := range p.Imports() {
		imported = append(imported, o.Name)
	}
	if got := fmt.Sprint(imported, p.Installs[0].Hooks); got != "[secret_left job_left] []" {
		t.Errorf("the imports and the hooks that the install runs are %s", got)
	}
}
