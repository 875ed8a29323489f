package security

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// parse makes an unknown value of each text that starts with "var.".
func parse(t *testing.T, text string) []*tree.Node {
	roots := testkit.Parse(t, text)
	for _, root := range roots {
		tree.Walk(root, func(_ tree.Path, n *tree.Node) bool {
			if strings.HasPrefix(n.Value, "var.") {
				tree.Replace(n, hcl.Expression(n.Value))
			}
			return true
		})
	}
	return roots
}

type gainCase struct{ old, next, want string }

// testGains puts each case's texts into a template. An empty old text stands for no object.
func testGains(t *testing.T, template string, cases []gainCase) {
	t.Helper()
	for _, c := range cases {
		var old *tree.Node
		if c.old != "" {
			old = parse(t, fmt.Sprintf(template, c.old))[0]
		}
		var messages []string
		for _, f := range Compare(old, parse(t, fmt.Sprintf(template, c.next))[0]) {
			messages = append(messages, f.Message)
		}
		if got := strings.Join(messages, "; "); len(messages) > 1 || !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("from %s to %s: got %q, want %q", c.old, c.next, got, c.want)
		}
	}
}

func TestContainers(t *testing.T) {
	testGains(t, "{apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {spec: {template: {spec: {initContainers: [{name: a, securityContext: %s}]}}}}}}", []gainCase{
		{"", "{}", ""},
		{"", "{privileged: true}", "the init container a is privileged"},
		{"{privileged: true}", "{privileged: true, capabilities: {add: [NET_ADMIN]}}", ""},
		{"{privileged: true}", "{privileged: var.p}", ""},
		{"{}", "{privileged: var.p}", "is privileged if ${var.p} is true"},
		{"{}", "var.context", "may have any privilege"},
		{"var.context", "var.context", ""},
		{"{allowPrivilegeEscalation: false}", "{}", "can escalate"},
		{"{}", "{allowPrivilegeEscalation: true}", ""},
		{"{}", "{runAsUser: 0}", "runs as root"},
		{"{runAsNonRoot: true}", "{}", "no longer kept from running as root"},
		{"{runAsNonRoot: true}", "{runAsUser: 1000}", ""},
		{"{capabilities: {add: [NET_RAW]}}", "{capabilities: {add: [CAP_NET_RAW, SYS_ADMIN]}}", "adds the capability SYS_ADMIN"},
		{"{capabilities: {drop: [ALL]}}", "{capabilities: {drop: [NET_RAW]}}", "no longer drops the capability ALL"},
		{"{capabilities: {drop: [NET_RAW]}}", "{capabilities: {drop: [all]}}", ""},
	})
}

func TestPods(t *testing.T) {
	mount := func(name, path string, readOnly bool) string {
		return fmt.Sprintf("{containers: [{name: a, volumeMounts: [{name: %s, readOnly: %v}]}], volumes: [{name: %[1]s, hostPath: {path: %[3]s}}]}", name, readOnly, path)
	}
	const plain = "{containers: [{name: a}]}"
	cases := []gainCase{
		{plain, "{hostPID: true, containers: [{name: a}]}", "share the host's process IDs"},
		{plain, "{securityContext: {runAsUser: 0}, containers: [{name: a}]}", "the container a runs as root"},
		{plain, "{containers: [{name: a, ports: [{hostPort: 80}]}]}", "host port 80/TCP"},
		{plain, "{containers: var.containers}", "may have any privilege"},
		{plain, mount("v", "/etc", true), "can read the host path /etc"},
		{mount("v", "/etc", true), mount("v", "/etc", false), "can now write to, the host path /etc"},
		{mount("v", "/etc/", false), mount("renamed", "/etc/ssl", false), ""},
		{mount("v", "/etc", false), mount("v", "/etcd", false), "can write to the host path /etcd"},
	}
	testGains(t, "{apiVersion: v1, kind: Pod, spec: %s}", cases)
	testGains(t, "{apiVersion: example.com/v1, kind: Widget, spec: {pools: [{name: a, pod: %s}]}}", append(cases, gainCase{"{}", "{hostNetwork: true}", "in spec.pools[name=a].pod, the pods share"}))
}

func TestWebhooks(t *testing.T) {
	rule := func(operations, resources string) string {
		return fmt.Sprintf("name: a, rules: [{operations: [%s], apiGroups: [''], apiVersions: [v1], resources: [%s]}]", operations, resources)
	}
	selector := func(operator, values string) string {
		return fmt.Sprintf("name: a, namespaceSelector: {matchExpressions: [{key: k, operator: %s, values: [%s]}]}", operator, values)
	}
	testGains(t, "{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, webhooks: [{%s}]}", []gainCase{
		{"", rule("CREATE", "pods"), "is new: it sees CREATE of pods, and its failure policy is Fail"},
		{rule("CREATE", "pods"), rule("CREATE", "secrets, pods"), "now also sees CREATE of secrets"},
		{rule("'*'", "'*'"), rule("CREATE", "pods"), ""},
		{rule("'*'", "'*'"), rule("CONNECT", "pods/exec"), "CONNECT of pods/exec"},
		{"name: a, failurePolicy: Ignore", "name: a", "stricter failure policy, Fail instead of Ignore"},
		{"name: a", "name: a, failurePolicy: Ignore", ""},
		{selector("NotIn", "a, b"), selector("NotIn", "a"), "no longer requires k NotIn (a, b)"},
		{selector("NotIn", "a"), selector("NotIn", "b, a"), ""},
		{selector("In", "a, b"), "name: a, namespaceSelector: {matchLabels: {k: a}}", ""},
		{selector("In", "a"), "name: a, namespaceSelector: var.s", "no longer requires"},
		{"name: a, matchConditions: [{name: c, expression: x}]", "name: a", "match condition c"},
	})
}

func TestPodSecurityLabels(t *testing.T) {
	testGains(t, "{apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: %s}}}", []gainCase{
		{"restricted", "baseline", "weakens from restricted to baseline"},
		{"baseline", "restricted", ""},
		{"baseline", "null", "is removed"},
		{"privileged", "null", ""},
		{"", "privileged", "is set to privileged"},
		{"", "baseline", ""},
		{"baseline", "var.level", "to ${var.level}"},
		{"baseline", "baseline, pod-security.kubernetes.io/enforce-version: v1.23", "older checks"},
	})
}

func TestServices(t *testing.T) {
	const balancer, ranged = "spec: {type: LoadBalancer}", "spec: {type: LoadBalancer, loadBalancerSourceRanges: [%s]}"
	testGains(t, "{apiVersion: v1, kind: Service, %s}", []gainCase{
		{"", "spec: {}", ""},
		{"", balancer, "new Service has the type LoadBalancer"},
		{"spec: {}", "spec: {type: NodePort}", "from ClusterIP to NodePort"},
		{"spec: {}", "spec: {type: var.type}", "to ${var.type}"},
		{balancer, "spec: {type: NodePort}", ""},
		{"spec: {}", "spec: {externalIPs: [192.0.2.1]}", "192.0.2.1"},
		{balancer + ", metadata: {annotations: {example.com/scheme: internal}}", balancer, "no longer keeps the load balancer internal"},
		{balancer + ", metadata: {annotations: {example.com/lb-internal: 'true'}}", balancer + ", metadata: {annotations: {example.com/scheme: internal}}", ""},
		{fmt.Sprintf(ranged, "10.0.0.0/8"), balancer, "now accepts all"},
		{fmt.Sprintf(ranged, "10.0.0.0/8"), fmt.Sprintf(ranged, "10.1.0.0/16"), ""},
		{fmt.Sprintf(ranged, "10.0.0.0/8"), fmt.Sprintf(ranged, "0.0.0.0/0"), "0.0.0.0/0"},
	})
}

func TestPermissions(t *testing.T) {
	const head, account = "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: ", "{kind: ServiceAccount, namespace: ns, name: a}"
	role := func(name, rules string) string {
		return head + "ClusterRole, metadata: {name: " + name + "}, rules: [" + rules + "]}\n"
	}
	rule := func(verbs, resources string) string {
		return "{apiGroups: [''], verbs: [" + verbs + "], resources: [" + resources + "]}"
	}
	bind := func(kind, role, subjects string) string {
		return head + kind + ", metadata: {name: b, namespace: ns}, roleRef: {kind: ClusterRole, name: " + role + "}, subjects: [" + subjects + "]}\n"
	}
	everywhere := func(role string) string { return bind("ClusterRoleBinding", role, account) }
	may := func(rules string) string { return role("r", rules) + everywhere("r") }
	pods, named := rule("get", "pods"), "{apiGroups: [''], verbs: [get], resources: [pods], resourceNames: [p]}"
	parent := head + "ClusterRole, metadata: {name: r}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {k: v}}]}}\n" + everywhere("r")
	for _, c := range []gainCase{
		{may(rule("get, list", "pods, nodes")), role("renamed", rule("list", "nodes, pods")+", "+rule("get", "nodes")+", "+pods) + everywhere("renamed"), ""},
		{may(pods), may(rule("get, delete", "pods")), "ServiceAccount/ns/a gains, in the whole cluster and through ClusterRole/r: [delete on pods]"},
		{may(rule("'*'", "'*'")), may(rule("get", "pods/log")), ""},
		{may(pods), may(rule("'*'", "pods")), "[every verb (*) on pods]"},
		{may(pods), may(named), ""},
		{may(named), may(pods), "[get on pods]"},
		{may("{verbs: [get], nonResourceURLs: ['/a/*']}"), may("{verbs: [get], nonResourceURLs: [/a/b, /c]}"), "[get on the URL /c]"},
		{may(pods), role("r", pods) + bind("RoleBinding", "r", account), ""},
		{role("r", pods) + bind("RoleBinding", "r", account), may(pods), "in the whole cluster"},
		{may(pods), role("r", pods) + bind("ClusterRoleBinding", "r", account+", {kind: Group, name: g}"), "the new subject Group/g gains"},
		{role("r", pods) + bind("ClusterRoleBinding", "r", "{kind: Group, name: 'system:serviceaccounts:ns'}"), may(pods), ""},
		{everywhere("view"), everywhere("edit"), "including Secrets (edit)"},
		{everywhere("admin"), everywhere("view") + may(pods), ""},
		{everywhere("cluster-admin"), everywhere("other") + may(rule("'*'", "secrets")), ""},
		{may(pods), everywhere("other"), "whatever ClusterRole/other allows"},
		{parent, parent + role("part, labels: {k: v}", pods), "through ClusterRole/r: [get on pods]"},
		{parent, parent + role("part, labels: {k: w}", pods), ""},
		{"", role("part, labels: {rbac.authorization.k8s.io/aggregate-to-view: 'true'}", pods), "whoever has ClusterRole/view gains: [get on pods]"},
		{role("r", pods), role("r", rule("get", "pods, secrets")), "whoever has ClusterRole/r gains: [get on secrets]"},
		{may(pods), may(rule("var.verb", "pods")), "${var.verb} on pods"},
		{may(pods), may("var.rule"), "whatever ${var.rule} allows"},
	} {
		var messages []string
		for _, f := range Permissions(parse(t, c.old), parse(t, c.next)) {
			messages = append(messages, fmt.Sprint(f.Message, ": ", f.Permissions))
		}
		if got := strings.Join(messages, "; "); len(messages) > 1 || !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("from\n%sto\n%sgot %q, want %q", c.old, c.next, got, c.want)
		}
	}
}
