package stack

import (
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
)

// controlledResources are those that a built-in controller writes to when there are no nodes.
const controlledResources = "deployments.apps,replicasets.apps,daemonsets.apps,statefulsets.apps,replicationcontrollers,jobs.batch," +
	"horizontalpodautoscalers.autoscaling,poddisruptionbudgets.policy,clusterroles.rbac.authorization.k8s.io," +
	"namespaces,serviceaccounts,secrets,resourcequotas"

func (c *Cluster) startControllers() {
	c.start(Tool("kube-controller-manager"), "--kubeconfig", c.CurrentKubeconfig(), "--secure-port", "0", "--leader-elect=false",
		"--service-account-private-key-file", c.path("key.pem"), "--root-ca-file", c.path("apiserver.crt"),
		// It creates this folder, by default under /usr.
		"--flex-volume-plugin-dir", c.path("flex"),
		// The defaults would only make tests wait.
		"--kube-api-qps", "200", "--kube-api-burst", "400", "--horizontal-pod-autoscaler-sync-period", "2s")
}

// AwaitControllers waits until the built-in controllers have acted on every object as it now stands.
func (c *Cluster) AwaitControllers() {
	c.t.Helper()
	var waiting []Reference
	defer func() {
		if len(waiting) > 0 {
			c.t.Logf("no controller has acted on %v", waiting)
		}
	}()
	c.Eventually("the controllers to act", func() bool {
		objects := Parse(c.t, c.Kubectl("get", controlledResources, "--all-namespaces", "-o", "json").Run(c.t))
		waiting = nil
		for _, object := range objects {
			if !reconciled(object, objects) {
				waiting = append(waiting, ReferenceTo(object))
			}
		}
		return len(waiting) == 0
	})
}

func reconciled(object Object, all []Object) bool {
	has := func(path ...string) bool { return field(object, path...) != nil }
	observed := field(object, "status", "observedGeneration") == object.GetGeneration()
	if object.GetDeletionTimestamp() != nil {
		return true
	}
	switch object.GetKind() {
	case "Deployment":
		return observed && (has("metadata", "annotations", "deployment.kubernetes.io/revision") || field(object, "spec", "paused") == true)
	case "ReplicaSet", "DaemonSet", "StatefulSet", "ReplicationController":
		return observed
	case "PodDisruptionBudget", "HorizontalPodAutoscaler": // one that cannot do its work says so in a condition alone
		return observed || has("status", "conditions")
	case "Job":
		return has("status", "startTime") || has("status", "conditions")
	case "ResourceQuota":
		return reflect.DeepEqual(field(object, "spec", "hard"), field(object, "status", "hard"))
	case "Secret":
		return field(object, "type") != "kubernetes.io/service-account-token" || has("data", "token")
	case "Namespace":
		account := Reference{"ServiceAccount", object.GetName(), "default"}
		return slices.ContainsFunc(all, func(o Object) bool { return ReferenceTo(o) == account })
	case "ClusterRole":
		return aggregated(object, all)
	}
	return true
}

// aggregated reports whether a ClusterRole has the rules of all those that it selects.
func aggregated(role Object, all []Object) bool {
	rules := items(field(role, "rules"))
	for _, item := range items(field(role, "aggregationRule", "clusterRoleSelectors")) {
		selector := labelSelector(item)
		for _, other := range all {
			if other.GetKind() != "ClusterRole" || !selector.Matches(labels.Set(other.GetLabels())) {
				continue
			}
			for _, rule := range items(field(other, "rules")) {
				if !slices.ContainsFunc(rules, func(own Value) bool { return reflect.DeepEqual(own, rule) }) {
					return false
				}
			}
		}
	}
	return true
}

func labelSelector(value Value) labels.Selector {
	var typed metav1.LabelSelector
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(entries(value), &typed); err == nil {
		if selector, err := metav1.LabelSelectorAsSelector(&typed); err == nil {
			return selector
		}
	}
	return labels.Nothing()
}

// field returns the value at a path, or nil.
func field(object Object, path ...string) Value {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, path...)
	return value
}
