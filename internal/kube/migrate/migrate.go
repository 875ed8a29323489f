// Package migrate moves built-in objects from a removed API to its successor,
// spelling out the old defaults so that they mean the same.
package migrate

import (
	"errors"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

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
		if id.Version() == "v2beta1" {
			moveMetrics(spec)
		}
	case "PodDisruptionBudget":
		// An empty selector matched no pod, and in v1 matches all. A missing one matches none in both.
		if selector := tree.Get(spec, "selector"); tree.Len(tree.Get(selector, "matchLabels"))+tree.Len(tree.Get(selector, "matchExpressions")) == 0 {
			tree.Delete(spec, "selector")
		}
	case "PriorityLevelConfiguration":
		limited := tree.Get(spec, "limited")
		if id.Version() != "v1beta1" {
			tree.Rename(limited, "assuredConcurrencyShares", "nominalConcurrencyShares")
		}
		if strings.HasSuffix(successor, "/v1") && tree.Text(limited, "nominalConcurrencyShares") == "0" {
			tree.Delete(limited, "nominalConcurrencyShares") // zero stood for the default, and is literal in v1
		}
	}
	tree.Set(root, "apiVersion", tree.String(successor))
	return losses, nil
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
		tree.SetDefault(webhook, "failurePolicy", tree.String("Ignore"))
		tree.SetDefault(webhook, "matchPolicy", tree.String("Exact"))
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
		tree.SetDefault(path.Value, "pathType", tree.String("ImplementationSpecific"))
		moveBackend(tree.Get(path.Value, "backend"))
	}
}

func moveBackend(backend *tree.Node) {
	if name := tree.Delete(backend, "serviceName"); name != nil {
		tree.Set(tree.Ensure(backend, "service"), "name", name)
	}
	if port := tree.Delete(backend, "servicePort"); tree.IsString(port) {
		tree.Set(tree.Ensure(backend, "service", "port"), "name", port)
	} else if port != nil {
		tree.Set(tree.Ensure(backend, "service", "port"), "number", port)
	}
}

func moveMetrics(spec *tree.Node) {
	// A later entry wins, as an object's averageValue does over its targetValue.
	targets := []struct{ old, key, kind string }{
		{"targetValue", "value", "Value"},
		{"averageValue", "averageValue", "AverageValue"},
		{"targetAverageValue", "averageValue", "AverageValue"},
		{"targetAverageUtilization", "averageUtilization", "Utilization"},
	}
	for _, match := range tree.Find(spec, tree.MustParsePath("metrics[*][*]")) {
		source := match.Value
		tree.Rename(source, "target", "describedObject")
		tree.Rename(source, "metricSelector", "selector")
		for _, move := range [][2]string{{"metricName", "name"}, {"selector", "selector"}} {
			if value := tree.Delete(source, move[0]); value != nil {
				tree.Set(tree.Ensure(source, "metric"), move[1], value)
			}
		}
		for _, target := range targets {
			if value := tree.Delete(source, target.old); !tree.IsAbsent(value) {
				tree.Set(tree.Ensure(source, "target"), "type", tree.String(target.kind))
				tree.Set(tree.Ensure(source, "target"), target.key, value)
			}
		}
	}
}
