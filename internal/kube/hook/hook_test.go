package hook_test

import (
	"fmt"
	"testing"

	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

func TestPhases(t *testing.T) {
	// Each answer has the phase, the rank, the annotation of a later hook, and whether Helm drops the object.
	for annotations, want := range map[string]string{
		`a: b`: `"" -1 "" false`,
		`helm.sh/hook: "pre-upgrade, Post-Install"`:         `"post-install" 1 "" false`,
		`helm.sh/hook: post-upgrade`:                        `"post-upgrade" 3 "helm.sh/hook" false`,
		`helm.sh/hook: test`:                                `"" 4 "helm.sh/hook" false`,
		`helm.sh/hook: crd-install`:                         `"" 4 "" true`,
		`helm.sh/hook: ""`:                                  `"" -1 "" true`,
		`helm.sh/hook: pre-install post-install`:            `"" 4 "helm.sh/hook" true`,
		`argocd.argoproj.io/hook: PostDelete`:               `"" -1 "argocd.argoproj.io/hook" false`,
		`helm.sh/hook: test, argocd.argoproj.io/hook: Sync`: `"" 4 "helm.sh/hook" false`,
	} {
		root := testkit.Parse(t, "metadata: {annotations: {"+annotations+"}}")[0]
		h := hook.Read(root)
		_, dropped := hook.UnknownEvent(root)
		if got := fmt.Sprintf("%q %d %q %v", h.Phase(), h.Rank(), hook.Later(root), dropped); got != want {
			t.Errorf("%s: got %s, want %s", annotations, got, want)
		}
	}
}
