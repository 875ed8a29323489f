package filters

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// isExport reports whether an object was read from a cluster. Vendors leave single fields in the
// manifests that they generate, so it takes two, of which one names something in that cluster.
func isExport(root *tree.Node) bool {
	count := func(fields ...string) (set int) {
		for _, field := range fields {
			if value := tree.Get(root, "metadata", field); tree.Text(value) != "" || tree.Len(value) > 0 {
				set++
			}
		}
		return set
	}
	strong := count("uid", "managedFields", "ownerReferences")
	return strong > 0 && strong+count("resourceVersion", "selfLink", "creationTimestamp") > 1
}

var assigned = problem{message: "the object was exported from a cluster, and that cluster assigned this value", remedy: "remove it"}

var controllerAnnotations = []string{
	"autoscaling.alpha.kubernetes.io/conditions",
	"autoscaling.alpha.kubernetes.io/current-metrics",
	"batch.kubernetes.io/job-tracking",
	"control-plane.alpha.kubernetes.io/leader",
	"deployment.kubernetes.io/desired-replicas",
	"deployment.kubernetes.io/max-replicas",
	"deployment.kubernetes.io/revision",
	"deployment.kubernetes.io/revision-history",
	"deprecated.daemonset.template.generation",
	"endpoints.kubernetes.io/last-change-trigger-time",
	"kubernetes.io/service-account.uid",
	"pv.kubernetes.io/bind-completed",
	boundByController,
	"volume.beta.kubernetes.io/storage-provisioner",
	"volume.kubernetes.io/selected-node",
	"volume.kubernetes.io/storage-provisioner",
}

const (
	boundByController = "pv.kubernetes.io/bound-by-controller"
	tokenSecretType   = "kubernetes.io/service-account-token"
)

// generatedSuffix matches what the server appends to a generateName. It has no vowels, so it is no word.
var generatedSuffix = regexp.MustCompile(`^[b-df-hj-np-tv-z0-9]{5}$`)

func removeAssigned(s *subject) {
	for _, path := range append(assignedPaths(s), "metadata.ownerReferences", "metadata.finalizers") {
		s.remove(tree.MustParsePath(path), assigned)
	}
	s.removeAnnotations(func(key string) bool { return slices.Contains(controllerAnnotations, key) }, assigned)
}

func assignedPaths(s *subject) []string {
	spec := tree.Get(s.root, "spec")
	switch s.id.GroupKind().String() {
	case "Service":
		if tree.Text(spec, "clusterIP") != "None" {
			return []string{"spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort"}
		}
	case "Namespace":
		return []string{"spec.finalizers"}
	case "Pod":
		return []string{"spec.nodeName"}
	case "PersistentVolume":
		return []string{"spec.claimRef.uid", "spec.claimRef.resourceVersion"}
	case "PersistentVolumeClaim":
		if object.Annotation(s.root, boundByController) != nil {
			return []string{"spec.volumeName"}
		}
	case "Secret":
		if tree.Text(s.root, "type") == tokenSecretType {
			return []string{"data.token", "data.namespace", `data["ca.crt"]`}
		}
	case "ServiceAccount":
		var paths []string
		for i, secret := range slices.Backward(tree.Items(tree.Get(s.root, "secrets"))) {
			if suffix, found := strings.CutPrefix(tree.Text(secret, "name"), s.id.Name+"-token-"); found && generatedSuffix.MatchString(suffix) {
				paths = append(paths, fmt.Sprintf("secrets[%d]", i))
			}
		}
		return paths
	case "Job.batch":
		if !tree.IsTrue(tree.Get(spec, "manualSelector")) {
			paths := []string{"spec.selector"}
			for _, labels := range []string{"metadata.labels", "spec.template.metadata.labels"} {
				paths = append(paths, labels+".controller-uid", labels+`["batch.kubernetes.io/controller-uid"]`)
			}
			return paths
		}
	}
	return nil
}
