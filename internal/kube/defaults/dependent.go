package defaults

import (
	"math"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// dependent holds the defaults that follow from other fields, by the name of their Go type. They are set after the constants.
var dependent = map[string]func(fields){
	"Pod":                pod,
	"PodSpec":            podSpec,
	"Container":          func(f fields) { f.setText("imagePullPolicy", pullPolicy(f.text("image"))) },
	"EphemeralContainer": func(f fields) { f.setText("imagePullPolicy", pullPolicy(f.text("image"))) },
	"ImageVolumeSource":  func(f fields) { f.setText("pullPolicy", pullPolicy(f.text("reference"))) },
	"Volume":             volume,

	"DeploymentStrategy":              rollingUpdate,
	"DaemonSetUpdateStrategy":         rollingUpdate,
	"StatefulSetUpdateStrategy":       statefulSetStrategy,
	"ReplicationController":           replicationController,
	"Job":                             job, // and not JobSpec, since a CronJob's template gets none of these
	"HorizontalPodAutoscaler":         autoscaler,
	"HorizontalPodAutoscalerBehavior": scalingBehavior,

	"ServiceSpec":       serviceSpec,
	"ServicePort":       func(f fields) { f.set("targetPort", f.get("port")) },
	"NetworkPolicySpec": networkPolicy,

	"Namespace":                     namespace,
	"LimitRangeItem":                limitRangeItem,
	"Subject":                       subject,
	"CustomResourceDefinitionNames": definitionNames,
	"DeviceRequest":                 deviceRequest,
	"DeviceSubRequest":              deviceRequest,
	"ExactDeviceRequest":            deviceRequest,
}

// pod has the defaults that a pod template does not get.
func pod(f fields) {
	if !tree.IsMap(f.get("spec")) {
		return
	}
	spec := f.in("spec")
	spec.set("enableServiceLinks", tree.Bool(true))
	for _, key := range []string{"containers", "initContainers"} {
		for _, container := range spec.items(key) {
			if limits := container.get("resources", "limits"); limits != nil {
				container.in("resources").addEntries("requests", limits)
			}
			for _, port := range container.items("ports") {
				if tree.IsTrue(spec.get("hostNetwork")) {
					port.set("hostPort", port.get("containerPort"))
				}
			}
		}
	}
}

// podSpec keeps the two names of the service account alike, as the server does.
func podSpec(f fields) {
	f.set("serviceAccountName", f.get("serviceAccount"))
	f.set("serviceAccount", f.get("serviceAccountName"))
}

func volume(f fields) {
	if !slices.ContainsFunc(tree.Keys(f.node), func(key string) bool { return key != "name" }) {
		f.set("emptyDir", tree.Map())
	}
}

func rollingUpdate(f fields) {
	if f.setText("type", "RollingUpdate"); f.text("type") == "RollingUpdate" {
		f.set("rollingUpdate", tree.Map())
	}
}

// statefulSetStrategy adds rollingUpdate only together with the type.
func statefulSetStrategy(f fields) {
	if f.lacks("type") {
		rollingUpdate(f)
	}
}

func replicationController(f fields) {
	if labels := f.get("spec", "template", "metadata", "labels"); tree.Len(labels) > 0 {
		f.in("spec").set("selector", labels)
		f.in("metadata").set("labels", labels)
	}
}

func job(f fields) {
	if !tree.IsMap(f.get("spec")) {
		return
	}
	spec := f.in("spec")
	if spec.lacks("parallelism") {
		spec.set("completions", tree.Int(1))
		spec.set("parallelism", tree.Int(1))
	}
	if !spec.lacks("backoffLimitPerIndex") {
		spec.set("backoffLimit", tree.Int(math.MaxInt32))
	}
	if !spec.lacks("podFailurePolicy") {
		spec.setText("podReplacementPolicy", "Failed")
	}
	spec.setAll(literal(`{"backoffLimit": 6, "completionMode": "NonIndexed", "suspend": false, "manualSelector": false, "podReplacementPolicy": "TerminatingOrFailed"}`))
}

// autoscaler is for autoscaling/v1, which keeps any metric but the CPU in an annotation.
func autoscaler(f fields) {
	if tree.IsMap(f.get("spec")) && f.get("metadata", "annotations", "autoscaling.alpha.kubernetes.io/metrics") == nil {
		f.in("spec").set("targetCPUUtilizationPercentage", tree.Int(80))
	}
}

func scalingBehavior(f fields) {
	const doubling = `{"type": "Percent", "value": 100, "periodSeconds": 15}`
	f.in("scaleUp").setAll(literal(`{"stabilizationWindowSeconds": 0, "selectPolicy": "Max", "policies": [{"type": "Pods", "value": 4, "periodSeconds": 15}, ` + doubling + `]}`))
	f.in("scaleDown").setAll(literal(`{"selectPolicy": "Max", "policies": [` + doubling + `]}`))
}

func serviceSpec(f fields) {
	if f.text("sessionAffinity") == "ClientIP" {
		f.in("sessionAffinityConfig").set("clientIP", tree.Map())
	}
	serviceType := f.text("type")
	if serviceType == "ExternalName" {
		return
	}
	f.setText("internalTrafficPolicy", "Cluster")
	if serviceType != "ClusterIP" || tree.Len(f.get("externalIPs")) > 0 && f.release >= 29 {
		f.setText("externalTrafficPolicy", "Cluster")
	}
	if serviceType == "LoadBalancer" {
		f.set("allocateLoadBalancerNodePorts", tree.Bool(true))
	}
	if f.text("clusterIP") == "None" && tree.Len(f.get("selector")) == 0 {
		f.setText("ipFamilyPolicy", "RequireDualStack")
	}
	f.setText("ipFamilyPolicy", "SingleStack")
}

func networkPolicy(f fields) {
	if tree.Len(f.get("egress")) > 0 {
		f.set("policyTypes", tree.Strings("Ingress", "Egress"))
	}
	f.set("policyTypes", tree.Strings("Ingress"))
}

func namespace(f fields) {
	if name := f.text("metadata", "name"); name != "" && f.release >= 21 {
		f.in("metadata").addEntries("labels", tree.Texts("kubernetes.io/metadata.name", name))
	}
}

func limitRangeItem(f fields) {
	if f.text("type") == "Container" {
		f.addEntries("default", f.get("max"))
		f.addEntries("defaultRequest", f.get("default"), f.get("min"))
	}
}

func subject(f fields) {
	if kind := f.text("kind"); kind == "User" || kind == "Group" {
		f.setText("apiGroup", "rbac.authorization.k8s.io")
	}
}

func definitionNames(f fields) {
	if kind := f.text("kind"); kind != "" {
		f.setText("singular", strings.ToLower(kind))
		f.setText("listKind", kind+"List")
	}
}

func deviceRequest(f fields) {
	if f.lacks("deviceClassName") { // it only holds other requests
		return
	}
	if f.setText("allocationMode", "ExactCount"); f.text("allocationMode") == "ExactCount" {
		f.set("count", tree.Int(1))
	}
}
