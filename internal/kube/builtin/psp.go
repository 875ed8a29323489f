package builtin

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// podSecurityPolicy describes a kind that k8s.io/api no longer has, so that it
// gets canonical form for the clusters that still serve it.
type podSecurityPolicy struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            struct {
		AllowPrivilegeEscalation        *bool `json:"allowPrivilegeEscalation"`
		DefaultAllowPrivilegeEscalation *bool `json:"defaultAllowPrivilegeEscalation"`
		HostIPC                         bool  `json:"hostIPC,omitempty"`
		HostNetwork                     bool  `json:"hostNetwork,omitempty"`
		HostPID                         bool  `json:"hostPID,omitempty"`
		Privileged                      bool  `json:"privileged,omitempty"`
		ReadOnlyRootFilesystem          bool  `json:"readOnlyRootFilesystem,omitempty"`

		AllowedCapabilities      []string `json:"allowedCapabilities"`
		AllowedProcMountTypes    []string `json:"allowedProcMountTypes"`
		AllowedUnsafeSysctls     []string `json:"allowedUnsafeSysctls"`
		DefaultAddCapabilities   []string `json:"defaultAddCapabilities"`
		ForbiddenSysctls         []string `json:"forbiddenSysctls"`
		RequiredDropCapabilities []string `json:"requiredDropCapabilities"`
		Volumes                  []string `json:"volumes"`

		AllowedCSIDrivers  []map[string]string `json:"allowedCSIDrivers"`
		AllowedFlexVolumes []map[string]string `json:"allowedFlexVolumes"`
		HostPorts          []map[string]int64  `json:"hostPorts"`
		AllowedHostPaths   []struct {
			PathPrefix string `json:"pathPrefix,omitempty"`
			ReadOnly   bool   `json:"readOnly,omitempty"`
		} `json:"allowedHostPaths"`

		FSGroup            policyStrategy `json:"fsGroup"`
		RunAsGroup         policyStrategy `json:"runAsGroup"`
		RunAsUser          policyStrategy `json:"runAsUser"`
		SELinux            policyStrategy `json:"seLinux"`
		SupplementalGroups policyStrategy `json:"supplementalGroups"`
		RuntimeClass       struct {
			Allowed []string `json:"allowedRuntimeClassNames"`
			Default *string  `json:"defaultRuntimeClassName"`
		} `json:"runtimeClass"`
	} `json:"spec"`
}

type policyStrategy struct {
	Rule           string                 `json:"rule"`
	Ranges         []map[string]int64     `json:"ranges"`
	SELinuxOptions *corev1.SELinuxOptions `json:"seLinuxOptions"`
}
