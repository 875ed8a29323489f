package object

// Stage is an object's place in the apply order.
type Stage int

// The stages, first to last.
const (
	StageNamespaces Stage = iota
	StageCRDs
	StageAccounts  // and policies that admission reads when a pod is created
	StageBindings  // the server refuses most users a binding to a missing role
	StageConfig    // all else that a pod mounts or calls
	StageWorkloads // the controllers
	StageCustom    // what the controllers act on
	StageDependent // the controllers that cannot start before some of that exists
	StageAdmission // late, since one whose pods are not up yet would block the rest
	StageAdmitted  // what a webhook must see from the start
)

var stageKinds = map[Stage]map[string][]string{
	StageNamespaces: {"": {"Namespace"}},
	StageCRDs:       {"apiextensions.k8s.io": {"CustomResourceDefinition"}},
	StageAccounts: {
		"":                          {"ServiceAccount", "ResourceQuota", "LimitRange"},
		"extensions":                {"PodSecurityPolicy"},
		"networking.k8s.io":         {"IngressClass"},
		"node.k8s.io":               {"RuntimeClass"},
		"policy":                    {"PodSecurityPolicy"},
		"rbac.authorization.k8s.io": {"ClusterRole", "Role"},
		"scheduling.k8s.io":         {"PriorityClass"},
		"storage.k8s.io":            {"StorageClass", "CSIDriver"},
	},
	StageBindings: {"rbac.authorization.k8s.io": {"ClusterRoleBinding", "RoleBinding"}},
	StageWorkloads: {
		"":            {"Pod", "ReplicationController"},
		"apps":        {"DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"},
		"autoscaling": {"HorizontalPodAutoscaler"},
		"batch":       {"Job", "CronJob"},
		"extensions":  {"DaemonSet", "Deployment", "ReplicaSet"},
	},
	StageAdmission: {
		"admissionregistration.k8s.io": {
			"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration",
			"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
			"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding",
		},
		"apiregistration.k8s.io": {"APIService"},
	},
}

var stageByKind = func() map[GroupKind]Stage {
	stages := map[GroupKind]Stage{}
	for stage, groups := range stageKinds {
		for group, kinds := range groups {
			for _, kind := range kinds {
				stages[GroupKind{Group: group, Kind: kind}] = stage
			}
		}
	}
	return stages
}()

// StageOf returns when to apply a kind, given whether Kubernetes itself defines it.
func StageOf(gk GroupKind, builtIn bool) Stage {
	if stage, listed := stageByKind[gk]; listed {
		return stage
	}
	if builtIn {
		return StageConfig
	}
	return StageCustom
}

// IsFirst reports whether the stage must be applied before the others can be planned.
func (s Stage) IsFirst() bool { return s <= StageCRDs }
