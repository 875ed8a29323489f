package builtin

import "cmp"

// Gate is a feature gate. A server that has it off drops the fields behind it without a word.
type Gate struct {
	Name string
	// Usual is the first release that has it on unless told otherwise, and Locked the
	// first in which it cannot be turned off. Each is zero where it is not known.
	Usual, Locked Release
}

// unmarkedGates holds the gated fields whose marker k8s.io/api never had or has since dropped, as
// far as a supported release has them off. Like markedGates, it is keyed by Go type and then by field.
var unmarkedGates = map[string]map[string]string{
	"Container":                       {"restartPolicy": "SidecarContainers"},
	"CustomResourceDefinitionVersion": {"selectableFields": "CustomResourceFieldSelectors"},
	"JobSpec":                         {"managedBy": "JobManagedBy", "successPolicy": "JobSuccessPolicy"},
	"Lifecycle":                       {"stopSignal": "ContainerStopSignals"},
	"LifecycleHandler":                {"sleep": "PodLifecycleSleepAction"},
	"PodAffinityTerm":                 {"matchLabelKeys": "MatchLabelKeysInPodAffinity", "mismatchLabelKeys": "MatchLabelKeysInPodAffinity"},
	"PodSpec":                         {"hostUsers": "UserNamespacesSupport"},
	"SecurityContext":                 {"procMount": "ProcMountType"},
	"ServiceSpec":                     {"trafficDistribution": "ServiceTrafficDistribution"},
	"Volume":                          {"image": "ImageVolume"},
	"VolumeMount":                     {"recursiveReadOnly": "RecursiveReadOnlyMounts"},
}

// gateHistory keeps a field whose gate is settled from being treated as one that may be dropped.
var gateHistory = map[string]struct{ usual, locked Release }{
	"CSIStorageCapacity":           {21, 24},
	"CustomResourceFieldSelectors": {31, 32},
	"DynamicResourceAllocation":    {34, 0},
	"InPlacePodVerticalScaling":    {33, 0},
	"JobManagedBy":                 {32, 0},
	"JobSuccessPolicy":             {31, 33},
	"MatchLabelKeysInPodAffinity":  {31, 33},
	"MaxUnavailableStatefulSet":    {37, 0},
	"PodLevelResources":            {34, 0},
	"PodLifecycleSleepAction":      {30, 34},
	"ProcMountType":                {33, 0},
	"RecursiveReadOnlyMounts":      {31, 33},
	"SELinuxChangePolicy":          {33, 0},
	"SELinuxMountReadWriteOncePod": {27, 0},
	"ServiceTrafficDistribution":   {31, 33},
	"SidecarContainers":            {29, 33},
	"SupplementalGroupsPolicy":     {33, 0},
	"UserNamespacesSupport":        {33, 0},
	"VolumeAttributesClass":        {34, 0},
}

// GateOf returns the gate that a server of the release may have off for a field of a Go type.
func GateOf(typeName, field string, release Release) (Gate, bool) {
	name := cmp.Or(markedGates[typeName][field], unmarkedGates[typeName][field])
	if name == "" {
		return Gate{}, false
	}
	history := gateHistory[name]
	return Gate{name, history.usual, history.locked}, history.locked == 0 || release < history.locked
}
