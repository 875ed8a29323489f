package e2e

import (
	"strings"
	"testing"
)

func TestHashedConfigurationGoesAfterItsWorkload(t *testing.T) {
	t.Parallel()
	release := func(hash, role string) string {
		return manifest("v1 ConfigMap", "settings-"+hash, "immutable: true, data: {a: "+hash+"}") + manifest("v1 Secret", "login-"+hash, "stringData: {a: "+hash+"}") +
			manifest("rbac.authorization.k8s.io/v1 RoleBinding", "a", "roleRef: {kind: Role, name: "+role+"}") +
			workload("Deployment", "web", "replicas: 0", "", image1+", envFrom: [{configMapRef: {name: settings-"+hash+"}}, {secretRef: {name: login-"+hash+"}}]")
	}
	i := installed(t, release("g8h2k4m5t6", "first"))
	// The binding is replaced under its own name, which would fail if it had to be created first too.
	i.regenerate(release("b7c9d2f4g5", "second"))
	log := i.Command("apply", "-auto-approve", "-no-color").Run(t)
	updated := strings.Index(log, "kubernetes_manifest.deployment_web: Modifications complete")
	for _, address := range []string{"kubernetes_manifest.configmap_settings_g8h2k4m5t6", "kubernetes_secret_v1.secret_login_g8h2k4m5t6"} {
		if destroyed := strings.Index(log, address+": Destroying"); updated < 0 || destroyed < updated {
			t.Errorf("%s does not go last:\n%s", address, log)
		}
	}
	i.WantEmptyPlan()
}

func TestRenamedServiceIsRefusedWithStepsThatWork(t *testing.T) {
	t.Parallel()
	const spec = "type: NodePort, ports: [{port: 80, nodePort: 30095}]"
	i := installed(t, service("old", spec))
	refusal := i.refusal(service("new", spec))
	i.regenerate(service("new", spec), "--accept", "Service/default/old")
	i.follow(refusal.Remedy)
	i.Apply()
	i.WantEmptyPlan()
	wantEqual(t, "the node port", i.cluster.Get("service/new", "{..nodePort}"), "30095")
}
