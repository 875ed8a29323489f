// Package migrate moves built-in objects from an old API to its successor,
// spelling out the old defaults so that they mean the same.
package migrate

import (
	"errors"
	"math"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// noLimit stands for "no limit" where a successor has a default.
const noLimit = math.MaxInt32

// Move rewrites the object for the successor of its apiVersion, and returns
// what could not be carried over. On an error the object is unchanged.
func Move(root *tree.Node, successor string) ([]crd.Loss, error) {
	id, spec := object.Identify(root), tree.Get(root, "spec")
	var losses []crd.Loss
	switch id.Kind {
	case "CustomResourceDefinition":
		losses = crd.Convert(root)
	case "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet":
		losses = moveWorkload(id, root)
	case "Ingress":
		moveIngress(spec)
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		if err := moveWebhooks(tree.Items(tree.Get(root, "webhooks"))); err != nil {
			return nil, err
		}
	case "HorizontalPodAutoscaler":
		losses = moveAutoscaler(id, root)
	case "CronJob":
		if id.Version() == "v2alpha1" { // which kept every finished Job
			tree.SetDefault(spec, "successfulJobsHistoryLimit", tree.Int(noLimit))
			tree.SetDefault(spec, "failedJobsHistoryLimit", tree.Int(noLimit))
		}
	case "ResourceClaim", "ResourceClaimTemplate", "ResourceSlice":
		if id.Version() == "v1beta1" {
			moveDevices(spec)
		}
	case "PodDisruptionBudget":
		// An empty selector matched no pod, and in v1 matches all. A missing one matches none in both.
		if selector := tree.Get(spec, "selector"); tree.Len(tree.Get(selector, "matchLabels"))+tree.Len(tree.Get(selector, "matchExpressions")) == 0 {
			tree.Delete(spec, "selector")
		}
	case "PriorityLevelConfiguration":
		movePriorityLevel(id, root)
	}
	tree.Set(root, "apiVersion", tree.String(successor))
	return losses, nil
}

func movePriorityLevel(id object.ID, root *tree.Node) {
	limited := tree.Get(root, "spec", "limited")
	switch id.Version() {
	case "v1beta2":
		tree.Rename(limited, "assuredConcurrencyShares", "nominalConcurrencyShares")
	case "v1beta3":
		// Zero stood for the default unless this annotation was there, and is literal in v1.
		if object.RemoveAnnotation(root, "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares") != nil {
			tree.SetDefault(limited, "nominalConcurrencyShares", tree.Int(0))
		} else if tree.Text(limited, "nominalConcurrencyShares") == "0" {
			tree.Delete(limited, "nominalConcurrencyShares")
		}
	}
}

// moveDevices puts what a request asks for below "exactly", and takes what a device offers out of "basic".
func moveDevices(spec *tree.Node) {
	for _, path := range []string{"devices.requests[*]", "spec.devices.requests[*]"} {
		for _, request := range tree.Find(spec, tree.MustParsePath(path)) {
			if tree.Text(request.Value, "deviceClassName") == "" { // it only holds other requests
				tree.Delete(request.Value, "deviceClassName")
				continue
			}
			for _, key := range tree.Keys(request.Value) {
				if key != "name" && key != "firstAvailable" && key != "exactly" {
					value := tree.Delete(request.Value, key)
					tree.Set(tree.Ensure(request.Value, "exactly"), key, value)
				}
			}
		}
	}
	for _, device := range tree.Items(tree.Get(spec, "devices")) {
		for key, value := range tree.Fields(tree.Delete(device, "basic")) {
			tree.Set(device, key, value)
		}
	}
}

func moveWebhooks(webhooks []*tree.Node) error {
	names := map[string]bool{}
	for _, webhook := range webhooks {
		if effects := tree.Text(webhook, "sideEffects"); effects != "None" && effects != "NoneOnDryRun" {
			return errors.New("each webhook must then declare sideEffects as None or NoneOnDryRun, which only its vendor can know")
		}
		if names[tree.Text(webhook, "name")] {
			return errors.New("each webhook must then have a name of its own")
		}
		names[tree.Text(webhook, "name")] = true
	}
	for _, webhook := range webhooks {
		crd.DefaultText(webhook, "failurePolicy", "Ignore")
		crd.DefaultText(webhook, "matchPolicy", "Exact")
		tree.SetDefault(webhook, "timeoutSeconds", tree.Int(30))
		if tree.Len(tree.Get(webhook, "admissionReviewVersions")) == 0 {
			tree.Set(webhook, "admissionReviewVersions", tree.Strings("v1beta1"))
		}
	}
	return nil
}

func moveIngress(spec *tree.Node) {
	tree.Rename(spec, "backend", "defaultBackend")
	moveBackend(tree.Get(spec, "defaultBackend"))
	for _, path := range tree.Find(spec, tree.MustParsePath("rules[*].http.paths[*]")) {
		crd.DefaultText(path.Value, "pathType", "ImplementationSpecific")
		moveBackend(tree.Get(path.Value, "backend"))
	}
}

func moveBackend(backend *tree.Node) {
	if name := tree.Delete(backend, "serviceName"); tree.Text(name) != "" {
		tree.Set(tree.Ensure(backend, "service"), "name", name)
	}
	if port := tree.Delete(backend, "servicePort"); tree.IsString(port) && port.Value != "" {
		tree.Set(tree.Ensure(backend, "service", "port"), "name", port)
	} else if text := tree.Text(port); text != "" && text != "0" {
		tree.Set(tree.Ensure(backend, "service", "port"), "number", port)
	}
}
