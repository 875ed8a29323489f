package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

func autoscaler(name string) string {
	return manifest("autoscaling/v2 HorizontalPodAutoscaler", name, "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: "+name+"}, minReplicas: 3, maxReplicas: 5}")
}

func TestCountsBelongToWhatScales(t *testing.T) {
	t.Parallel()
	release := func(count, image string) string {
		return workload("Deployment", "set", "replicas: "+count, "", image) + autoscaler("set") +
			workload("Deployment", "unset", "", "", image) + autoscaler("unset") + workload("Deployment", "by-hand", "", "", image)
	}
	for _, resourceType := range []string{"kubernetes_manifest", "kubectl_manifest"} {
		t.Run(resourceType, func(t *testing.T) {
			i := installed(t, release("1", image1), "--resource-type", resourceType)
			i.cluster.Kubectl("scale", "deployment/by-hand", "--replicas=3").Run(t)
			counts := func() string { return i.cluster.Get("deployments", "{.items[*].spec.replicas}") }
			i.cluster.Eventually("the autoscalers to act", func() bool { return counts() == "3 3 3" })
			i.WantEmptyPlan()
			i.regenerate(release("2", image2))
			i.Apply()
			wantEqual(t, "the counts", counts(), "3 3 3")
			wantEqual(t, "the new images", strings.Count(i.cluster.Get("deployments", "{..image}"), "app:2"), 3)
			i.WantEmptyPlan()
		})
	}
}

func webhooks(names ...string) string {
	var items []string
	for _, name := range names {
		items = append(items, "{name: "+name+".example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: hook, namespace: default}}}")
	}
	return manifest("admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration", "hooks", "webhooks: ["+strings.Join(items, ", ")+"]")
}

func TestOtherManagersChangesSurvive(t *testing.T) {
	t.Parallel()
	release := func(image string, hooks ...string) string {
		annotated := strings.Replace(workload("Deployment", "annotated", "replicas: 0", "", image), "{metadata: {labels", "{metadata: {annotations: {a: b}, labels", 1)
		finalized := strings.Replace(manifest("v1 ConfigMap", "held", "data: {"+image+"}"), "name: held", "name: held, finalizers: [example.com/mine]", 1)
		return annotated + workload("Deployment", "plain", "replicas: 0", "", image) + finalized + webhooks(hooks...)
	}
	i := installed(t, release(image1, "a", "b"))
	as := func(manager string, args ...string) {
		i.cluster.Kubectl(append(args, "--field-manager", manager)...).Run(t)
	}
	as("kubectl-rollout", "rollout", "restart", "deployment/annotated", "deployment/plain")
	as("operator", "patch", "configmap/held", "--type=json", "-p", `[{"op":"add","path":"/metadata/finalizers/-","value":"example.com/theirs"}]`)
	as("operator", "annotate", "configmap/held", "deployment/plain", "seen=1")
	for index, bundle := range []string{"YQ==", "Yg=="} {
		as("injector", "patch", "validatingwebhookconfiguration/hooks", "--type=json", "-p", fmt.Sprintf(`[{"op":"add","path":"/webhooks/%d/clientConfig/caBundle","value":%q}]`, index, bundle))
	}
	i.WantEmptyPlan()

	i.regenerate(release(image2, "c", "b", "a"))
	i.Command("plan", "-out=saved").Run(t)
	as("operator", "annotate", "--overwrite", "configmap/held", "deployment/plain", "seen=2")
	i.Command("apply", "saved").Run(t)
	i.wantExact()
	wantEqual(t, "restarts", strings.Count(i.cluster.Get("deployments", "{..template.metadata.annotations}"), "restartedAt"), 2)
	wantEqual(t, "the ConfigMap", i.cluster.Get("configmap/held", "{.metadata.finalizers} {.metadata.annotations.seen}"), `["example.com/mine","example.com/theirs"] 2`)
	bundles := func() string {
		return i.cluster.Get("validatingwebhookconfiguration/hooks", "{range .webhooks[*]}{.name}={.clientConfig.caBundle} {end}")
	}
	wantEqual(t, "the injected bundles", bundles(), "c.example.com= b.example.com=Yg== a.example.com=YQ== ")
	i.upgrade(release(image2, "a", "c"))
	wantEqual(t, "the bundles after a removal", bundles(), "a.example.com=YQ== c.example.com= ")

	as("someone", "patch", "validatingwebhookconfiguration/hooks", "--type=json", "-p", `[{"op":"replace","path":"/webhooks/0/failurePolicy","value":"Ignore"}]`)
	wantEqual(t, "drift in a webhook", i.Plan().Actions["kubernetes_manifest.validatingwebhookconfiguration_hooks"], "update")
}

func TestGatedFieldsApplyEitherWay(t *testing.T) {
	t.Parallel()
	for gate, kept := range map[string]string{"false": "", "true": "20"} {
		t.Run(gate, func(t *testing.T) {
			driver := func(seconds string) string {
				return manifest("storage.k8s.io/v1 CSIDriver", "disk.example.com", "spec: {nodeAllocatableUpdatePeriodSeconds: "+seconds+"}")
			}
			i := newInstallation(t, stack.NewCluster(t, "--feature-gates", "MutableCSINodeAllocatableCount="+gate))
			i.regenerate(driver("10"))
			i.Init()
			i.Apply()
			i.upgrade(driver("20"))
			i.wantFinding("feature-gates", "MutableCSINodeAllocatableCount")
			wantEqual(t, "the field", i.cluster.Get("csidriver/disk.example.com", "{.spec.nodeAllocatableUpdatePeriodSeconds}"), kept)
		})
	}
}
