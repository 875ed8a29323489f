package object

import "testing"

func TestSelector(t *testing.T) {
	role := ID{"rbac.authorization.k8s.io/v1", "Role", "kube-system", "system:reader"}
	for text, want := range map[string]bool{
		"role": true, "ROLE.rbac.*": true, "*": true, "Role/system:*": true, "Role/kube-*/*": true, role.Key(): true, role.String(): true,
		"Roles": false, "Role.apps": false, "Role.core": false, "Role/kube-system": false, "Role/default/*": false,
	} {
		if selector, err := ParseSelector(text); err != nil || selector.Matches(role) != want {
			t.Errorf("%s: want %v, error %v", text, want, err)
		}
	}
	for _, text := range []string{"", "/a", "a/", "a/b/c/d", "a[", ".apps"} {
		if _, err := ParseSelector(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
