package security

import "strings"

// builtinRole is a ClusterRole that every cluster has.
type builtinRole struct {
	meaning, includes string
	// verbs and resources, by API group, are a part of what it allows in every release. They only keep
	// a gain that the subject already had out of the review, so it is safe for them to be incomplete.
	verbs     string
	resources map[string]string
}

const (
	readVerbs = "get list watch"
	allVerbs  = readVerbs + " create update patch delete deletecollection"
	workloads = "daemonsets deployments replicasets statefulsets"
)

var builtinRoles = map[string]builtinRole{
	"ClusterRole/cluster-admin": {"every verb on every resource (cluster-admin)", "", "*", map[string]string{"*": "*"}},
	"ClusterRole/admin": {
		"reading and changing most objects, including Secrets, roles and bindings (admin)", "ClusterRole/edit",
		allVerbs, map[string]string{rbacGroup: "roles rolebindings"},
	},
	"ClusterRole/edit": {
		"reading and changing most objects, including Secrets (edit)", "ClusterRole/view",
		allVerbs, map[string]string{
			"": "configmaps persistentvolumeclaims pods pods/exec secrets serviceaccounts services", "apps": workloads,
			"autoscaling": "horizontalpodautoscalers", "batch": "cronjobs jobs", "networking.k8s.io": "ingresses networkpolicies", "policy": "poddisruptionbudgets",
		},
	},
	"ClusterRole/view": {
		"reading most objects, but not Secrets (view)", "",
		readVerbs, map[string]string{
			"": "configmaps endpoints events namespaces persistentvolumeclaims pods pods/log serviceaccounts services", "apps": workloads,
			"autoscaling": "horizontalpodautoscalers", "batch": "cronjobs jobs", "networking.k8s.io": "ingresses networkpolicies", "policy": "poddisruptionbudgets",
		},
	},
}

// add records a grant, with what it is known to imply.
func (h held) add(g grant) {
	h[g] = true
	role := builtinRoles[g.role]
	for group, resources := range role.resources {
		for resource := range strings.FieldsSeq(resources) {
			for verb := range strings.FieldsSeq(role.verbs) {
				h[grant{namespace: g.namespace, verb: verb, group: group, resource: resource}] = true
			}
		}
	}
	if role.verbs == "*" && g.namespace == "" {
		h[grant{verb: "*", url: "*"}] = true
	}
	if role.includes != "" {
		h.add(grant{namespace: g.namespace, role: role.includes})
	}
}
