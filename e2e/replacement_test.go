package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

func (i *installation) finishJob(name string) {
	i.t.Helper()
	var pods []string
	i.cluster.Eventually("the Job's pod", func() bool {
		pods = strings.Fields(i.cluster.Get("pods", "-l", "job-name="+name, "--field-selector", "status.phase=Pending", "{.items[*].metadata.name}"))
		return len(pods) > 0
	})
	i.cluster.Kubectl("patch", "pod", pods[0], "--subresource=status", "-p", `{"status":{"phase":"Succeeded"}}`).Run(i.t)
	i.cluster.Kubectl("wait", "--for=condition=Complete", "--timeout=90s", "job/"+name).Run(i.t)
}

func TestJobRunsOnceForEachChange(t *testing.T) {
	t.Parallel()
	i := installed(t, job("example.com/app:1"))
	first := i.uids("job/once")
	i.finishJob("once")
	i.wantExact()
	i.Generate(temporary(t, job("example.com/app:1")))
	i.Apply()
	wantEqual(t, "the Job without --kube-version", i.uids("job/once"), first)

	wantEqual(t, "the plan", i.upgrade(job("example.com/app:2")).Actions["kubernetes_manifest.job_once"], "replace")
	i.finishJob("once")
	i.WantEmptyPlan()
}

func TestImmutableChangesReplaceWhatHoldsNoData(t *testing.T) {
	t.Parallel()
	release := func(word, attach, sealed string) string {
		return strings.ReplaceAll(workload("Deployment", "web", "replicas: 0", "", image1), "app: web", "app: "+word) +
			manifest("rbac.authorization.k8s.io/v1 RoleBinding", "a", "roleRef: {kind: Role, name: "+word+"}") +
			manifest("storage.k8s.io/v1 StorageClass", "a", "provisioner: example.com/disk, parameters: {tier: "+word+"}") +
			manifest("storage.k8s.io/v1 CSIDriver", "a", "spec: {attachRequired: "+attach+"}") +
			manifest("v1 ConfigMap", "a", "immutable: "+sealed+", data: {a: "+word+"}")
	}
	for _, resourceType := range []string{"kubernetes_manifest", "kubectl_manifest"} {
		t.Run(resourceType, func(t *testing.T) {
			i := installed(t, release("first", "true", "true"), "--resource-type", resourceType)
			i.regenerate(release("second", "false", "false"))
			run := i.Apply()
			if err := run.Only("replace"); err != nil || len(run.Actions) != 10 {
				t.Errorf("want five objects and their triggers replaced, got %v", run.Actions)
			}
			i.WantEmptyPlan()
			wantEqual(t, "the selector", i.cluster.Get("deployment/web", "{.spec.selector.matchLabels.app}"), "second")
		})
	}
}

func TestImmutableChangesToDataAreRefusedWithStepsThatWork(t *testing.T) {
	t.Parallel()
	const claim = "accessModes: [ReadWriteOnce], storageClassName: '', resources: {requests: {storage: 1Gi}}"
	volume := manifest("v1 PersistentVolume", "disk", "spec: {accessModes: [ReadWriteOnce, ReadWriteMany], capacity: {storage: 1Gi}, hostPath: {path: /data}}")
	objects := []struct{ selector, before, after string }{
		{"StatefulSet/default/db", workload("StatefulSet", "db", "serviceName: a, volumeClaimTemplates: [{metadata: {name: data}, spec: {"+strings.Replace(claim, "''", "none", 1)+"}}]", "", image1), ""},
		{"PersistentVolumeClaim/default/files", manifest("v1 PersistentVolumeClaim", "files", "spec: {"+claim+"}"), ""},
		{"Service/default/db", service("db", "ports: [{port: 80}]"), service("db", "clusterIP: None, ports: [{port: 80}]")},
	}
	objects[0].after = strings.Replace(objects[0].before, "serviceName: a", "serviceName: b", 1)
	objects[1].after = strings.Replace(objects[1].before, "ReadWriteOnce", "ReadWriteMany", 1)
	manifests := volume + objects[0].before + objects[1].before + objects[2].before
	i := installed(t, manifests)
	isBound := func() bool { return i.cluster.Get("pvc/files", "{.status.phase} {.spec.volumeName}") == "Bound disk" }
	i.cluster.Eventually("the claim to bind", isBound)
	i.cluster.AwaitControllers()
	data := i.uids("pod/db-0", "pvc/data-db-0", "pv/disk")
	for _, o := range objects {
		manifests = strings.Replace(manifests, o.before, o.after, 1)
		refusal := i.refusal(manifests)
		wantEqual(t, "the refusal's advice", refusal.Rule == "immutable" && strings.Contains(refusal.Remedy, "--accept "+o.selector), true)
		i.follow(refusal.Remedy, "VOLUME", "disk")
		i.regenerate(manifests, "--accept", o.selector)
		i.Apply()
	}
	i.cluster.Eventually("the new claim to bind the old volume", isBound)
	i.WantEmptyPlan()
	wantEqual(t, "the pod, its claim and the volume", i.uids("pod/db-0", "pvc/data-db-0", "pv/disk"), data)
}

func TestInstallOfTheLastReleaseUpdatesInPlace(t *testing.T) {
	t.Parallel()
	const released = "../testdata/released/"
	i := newInstallation(t, stack.NewCluster(t), "--schemaless", "declare")
	if err := os.CopyFS(i.Dir, os.DirFS(released+"module")); err != nil {
		t.Fatal(err)
	}
	i.Install()
	i.cluster.Kubectl("scale", "-n", "shop", "deployment/web", "--replicas=2").Run(t)
	i.cluster.AwaitControllers()
	// A rollout would make a ReplicaSet or a revision, and a Job that ran again a pod.
	live := func() string {
		return i.uids("-n", "shop", "deployments,replicasets,daemonsets,statefulsets,controllerrevisions,jobs,services,shelves") +
			i.cluster.Get("-n", "shop", "deployment/web", "service/web", "{.items[*].spec.replicas} {..nodePort}")
	}
	before, sources := live(), stack.ReadFile(t, released+"www/shop.yaml")
	i.regenerate(sources)
	for address, action := range i.Apply().Actions {
		if action != "update" && (action != "create" || !strings.HasPrefix(address, "terraform_data.")) {
			t.Errorf("%s: %s", address, action)
		}
	}
	i.WantEmptyPlan()
	wantEqual(t, "the live objects", live(), before)

	next := strings.NewReplacer("migrate:1", "migrate:2", "example.com/agent", "example.com/agent:2", "[{name: http,", "[{name: https, port: 443}, {name: http,").Replace(sources)
	i.regenerate(next)
	i.Apply()
	// The CRD has its keys declared, which the tests of declaring judge.
	i.release.Objects = slices.DeleteFunc(i.release.Objects, func(o stack.Object) bool { return o.GetKind() == "CustomResourceDefinition" })
	i.wantExact(stack.Tolerance{Object: "Deployment/shop/web", Path: "spec.replicas", Live: "2", Wanted: "1", Reason: "it was scaled, and the vendor sets no count"})
}
