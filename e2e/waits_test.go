package e2e

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// alongside runs Terraform while the test plays the cluster's part.
func (i *installation) alongside(verb string, play func()) {
	i.t.Helper()
	var running sync.WaitGroup
	running.Go(func() {
		if err := i.Try(verb).Err(); err != nil && i.t.Context().Err() == nil {
			i.t.Errorf("%s: %v", verb, err)
		}
	})
	i.t.Cleanup(running.Wait)
	play()
	running.Wait()
}

func TestAWebhookAnswersBeforeItsResourcesAreSent(t *testing.T) {
	t.Parallel()
	const certificate, queue = customKind("Certificate"), customKind("Queue")
	const hooks = "validatingwebhookconfiguration/hooks"
	i := newInstallation(t, stack.NewCluster(t))
	i.regenerate(strings.ReplaceAll(certificate.release("secretName: {type: string}", "secretName: tls"), "example.com", "certs.example.com") +
		queue.release("size: {type: integer}", "size: 1") +
		workload("Deployment", "operator", "", "serviceAccountName: operator, volumes: [{name: tls, secret: {secretName: tls}}]", image1) +
		manifest("v1 ServiceAccount", "operator", "") + mayWrite("admissionregistration.k8s.io", "validatingwebhookconfigurations", "hooks") +
		service("hook", "selector: {app: operator}, ports: [{port: 443}]") +
		strings.Replace(webhooks("a"), "sideEffects", "rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [queues]}], sideEffects", 1))
	i.Init()
	i.Apply("-target=module.crds")
	exists := func(objects ...string) bool {
		return i.cluster.Kubectl(append([]string{"get"}, objects...)...).Try(t).Status == 0
	}
	const moment = 3 * time.Second // in which whatever fails to wait would go on
	i.alongside("apply", func() {
		i.cluster.Eventually("an operator that is not ready to find all it needs", func() bool { return exists("certificate/main", "deployment/operator", hooks) })
		i.replaceAs("operator", hooks, "/webhooks/0/clientConfig/caBundle", `"YQ=="`)
		time.Sleep(moment)
		wantEqual(t, "a resource before the operator is ready", exists(queue.main()), false)
		i.cluster.MarkPodsReady()
	})
	i.replaceAs("operator", queue.main(), "/metadata/finalizers", `["example.com/drain"]`)
	i.WantEmptyPlan()

	i.alongside("destroy", func() {
		i.cluster.Eventually("the resource's deletion", func() bool { return i.cluster.Get(queue.main(), "{.metadata.deletionTimestamp}") != "" })
		time.Sleep(moment)
		wantEqual(t, "the operator while its finalizer holds", exists("deployment/operator", "clusterrolebinding/validatingwebhookconfigurations", hooks), true)
		i.replaceAs("operator", queue.main(), "/metadata/finalizers", "[]")
	})
}
