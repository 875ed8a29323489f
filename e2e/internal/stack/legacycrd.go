package stack

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/install"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

func isLegacyCRD(object Object) bool {
	return object.GroupVersionKind() == v1beta1.SchemeGroupVersion.WithKind("CustomResourceDefinition")
}

// convertLegacyCRD returns the v1 CRD that a v1beta1 one stands for. Kubernetes' own code
// defaults and converts it, and then it gets only the repairs without which v1 refuses it or prunes more.
func convertLegacyCRD(object Object, findings []Finding) (Object, error) {
	var legacy v1beta1.CustomResourceDefinition
	if err := json.Unmarshal([]byte(asJSON(object.Object)), &legacy); err != nil {
		return Object{}, err
	}
	scheme := runtime.NewScheme()
	install.Install(scheme)
	scheme.Default(&legacy)
	var internal apiextensions.CustomResourceDefinition
	var crd v1.CustomResourceDefinition
	if err := errors.Join(scheme.Convert(&legacy, &internal, nil), scheme.Convert(&internal, &crd, nil)); err != nil {
		return Object{}, err
	}
	crd.SetGroupVersionKind(v1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
	if apihelpers.IsProtectedCommunityGroup(crd.Spec.Group) && !metav1.HasAnnotation(crd.ObjectMeta, v1.KubeAPIApprovedAnnotation) {
		metav1.SetMetaDataAnnotation(&crd.ObjectMeta, v1.KubeAPIApprovedAnnotation, "unapproved, converted from apiextensions.k8s.io/v1beta1")
	}
	for i := range crd.Spec.Versions {
		version := &crd.Spec.Versions[i]
		root := &schema{}
		if version.Schema != nil && version.Schema.OpenAPIV3Schema != nil {
			root = version.Schema.OpenAPIV3Schema.DeepCopy() // the versions may share one
		}
		schemaRepair{keptUnknown: crd.Spec.PreserveUnknownFields, lost: reportedLosses(findings, crd.Name, i)}.root(root)
		version.Schema = &v1.CustomResourceValidation{OpenAPIV3Schema: root}
	}
	crd.Spec.PreserveUnknownFields = false // v1 says so in the schemas
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&crd)
	delete(content, "status")
	return Object{Object: content}, err
}

// lossMessage is the only part of a finding that says which keyword was lost, and where in the schema.
var lossMessage = regexp.MustCompile(`could not carry over (?:(\S+) at (.+?)|the schema of metadata): `)

// reportedLosses returns the keywords that the findings say one version's schema has lost, by their place.
func reportedLosses(findings []Finding, crd string, version int) map[string][]string {
	lost := map[string][]string{}
	for _, f := range findings {
		match := lossMessage.FindStringSubmatch(f.Message)
		if match == nil || !f.Fixed || f.Rule != "removed-api" || f.Object != (Reference{Kind: "CustomResourceDefinition", Name: crd}) ||
			f.Path != fmt.Sprintf("spec.versions[%d].schema.openAPIV3Schema", version) {
			continue
		}
		keyword, place := match[1], canonicalPath(match[2])
		if keyword == "" {
			keyword, place = "properties", "metadata"
		}
		lost[place] = append(lost[place], keyword)
	}
	return lost
}
