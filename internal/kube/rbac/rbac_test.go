package rbac

import (
	"fmt"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

func TestWriters(t *testing.T) {
	doc := func(kind, metadata, body string) string {
		return fmt.Sprintf("---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: %s, metadata: {%s}, %s}\n", kind, metadata, body)
	}
	bound := func(namespace, kind, role string) string {
		return doc("RoleBinding", "name: b, namespace: "+namespace, "roleRef: {kind: "+kind+", name: "+role+"}, subjects: [{kind: ServiceAccount, name: op}, {kind: User, name: ann}]")
	}
	role := func(rest string) string {
		return doc("Role", "name: r, namespace: own", "rules: [{apiGroups: [''], resources: [configmaps], "+rest+"}]") + bound("own", "Role", "r")
	}
	aggregate := doc("ClusterRole", "name: all, labels: {part: a}", "aggregationRule: {clusterRoleSelectors: [{matchLabels: {part: a}}]}") + bound("own", "ClusterRole", "all")
	part := func(label string) string {
		return doc("ClusterRole", "name: p, labels: {part: "+label+"}", "rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]")
	}
	for _, row := range []struct{ name, objects, want string }{
		{"a role", role("verbs: [patch]"), "[{own op}]"},
		{"only reading", role("verbs: [get, create]"), "[]"},
		{"its name", role("verbs: [update], resourceNames: [settings]"), "[{own op}]"},
		{"another name", role("verbs: [update], resourceNames: [lock]"), "[]"},
		{"an aggregated role", aggregate + part("a"), "[{own op}]"},
		{"a role that nothing binds", aggregate + part("b"), "[]"},
		{"the cluster's own role", bound("own", "ClusterRole", "edit"), "[{own op}]"},
		{"another namespace", bound("other", "ClusterRole", "edit"), "[]"},
	} {
		got := Read(testkit.Parse(t, row.objects)).Writers(object.ID{APIVersion: "v1", Kind: "ConfigMap", Namespace: "own", Name: "settings"})
		if fmt.Sprint(got) != row.want {
			t.Errorf("%s: got %v, want %s", row.name, got, row.want)
		}
	}
}
