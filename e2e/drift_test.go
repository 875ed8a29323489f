package e2e

import "testing"

func TestAnApplyRepairsDrift(t *testing.T) {
	t.Parallel()
	i := installed(t, workload("Deployment", "web", "replicas: 2", "", image1+", env: [{name: A, value: a}]")+workload("Deployment", "bare", "replicas: 0", "", image1))
	live := func() string {
		return i.cluster.Get("deployment/web", "{.spec.replicas} {.spec.template.spec.containers[0].image} {.spec.template.spec.containers[0].env}")
	}
	before := live()
	i.cluster.Kubectl("set", "image", "deployment/web", "app=example.com/other:9").Run(t)
	i.cluster.Kubectl("scale", "deployment/web", "--replicas=5").Run(t)
	i.cluster.Kubectl("set", "env", "deployment/web", "A=changed").Run(t)
	i.cluster.AwaitControllers()
	wantEqual(t, "the plan", i.Apply().Actions["kubernetes_manifest.deployment_web"], "update")
	i.WantEmptyPlan()
	wantEqual(t, "the Deployment", live(), before)

	// Server-side apply cannot remove another manager's item, so the troubleshooting page gives this command.
	i.cluster.Kubectl("set", "env", "deployment/web", "B=added").Run(t)
	wantEqual(t, "an added variable fails the apply", i.Try("apply").Says("inconsistent result"), true)
	i.cluster.Kubectl("set", "env", "deployment/web", "B-").Run(t)
	i.cluster.AwaitControllers()
	i.Apply()
	i.WantEmptyPlan()
	wantEqual(t, "the Deployment", live(), before)
}
