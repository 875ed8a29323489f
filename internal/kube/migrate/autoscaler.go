package migrate

import (
	"encoding/json"

	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// alphaPrefix starts the annotations in which an autoscaler's older versions hold the fields that they lack.
const alphaPrefix = "autoscaling.alpha.kubernetes.io/"

func moveAutoscaler(id object.ID, root *tree.Node) (losses []crd.Loss) {
	if id.Version() == "v2beta1" {
		moveMetrics(tree.Get(root, "spec"))
		losses = moveBehavior(root)
	}
	// The old versions ignored these, and v2 does not store them.
	for _, name := range []string{"behavior", "conditions", "current-metrics", "metrics", "scale-down-tolerance", "scale-up-tolerance"} {
		object.RemoveAnnotation(root, alphaPrefix+name)
	}
	return losses
}

// moveBehavior reads the annotation as the server did, which wrote its keys with capitals and took them in any case.
func moveBehavior(root *tree.Node) []crd.Loss {
	annotation := tree.Get(root, "metadata", "annotations", alphaPrefix+"behavior")
	if tree.IsAbsent(annotation) {
		return nil
	}
	var behavior autoscalingv2.HorizontalPodAutoscalerBehavior
	if json.Unmarshal([]byte(annotation.Value), &behavior) != nil {
		return []crd.Loss{{Path: "metadata.annotations", Line: annotation.Line, What: "the annotation " + alphaPrefix + "behavior, which is not a behavior in JSON, so the old API ignored it too"}}
	}
	text, _ := json.Marshal(behavior) // what was decoded can be encoded
	if value, _ := decode.JSON(string(text)); tree.Len(value) > 0 {
		tree.ForgetLines(value)
		tree.Set(tree.Ensure(root, "spec"), "behavior", value)
	}
	return nil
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
