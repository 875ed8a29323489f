package crd

import (
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Loss is something that a conversion could not carry over.
type Loss struct {
	Path string
	Line int
	What string
}

// Convert rewrites a v1beta1 CRD as a v1 one that prunes nothing the old one kept.
func Convert(root *tree.Node) []Loss {
	tree.Set(root, "apiVersion", tree.String("apiextensions.k8s.io/v1"))
	spec := tree.Get(root, "spec")
	DefaultText(spec, "scope", "Namespaced")
	approveGroup(root)
	convertWebhook(tree.Get(spec, "conversion"))
	keptUnknown := !tree.IsFalse(tree.Delete(spec, "preserveUnknownFields"))

	var losses []Loss
	for i, version := range spreadOverVersions(spec) {
		for _, column := range tree.Items(tree.Get(version, "additionalPrinterColumns")) {
			tree.Rename(column, "JSONPath", "jsonPath")
		}
		if schema := tree.Ensure(version, "schema", "openAPIV3Schema"); schema != nil {
			path := tree.NewPath("spec", "versions").Index(i).Key("schema").Key("openAPIV3Schema")
			losses = append(losses, makeStructural(schema, path.String(), keptUnknown)...)
		}
	}
	return losses
}

// DefaultText spells out an old API's default for a string. An empty string needs it too, or it would get the new API's default.
func DefaultText(m *tree.Node, key, text string) {
	if own := tree.Get(m, key); tree.IsAbsent(own) || tree.IsString(own) && own.Value == "" {
		tree.Set(m, key, tree.String(text))
	}
}

// spreadOverVersions moves what v1beta1 could state once for all versions into each.
func spreadOverVersions(spec *tree.Node) []*tree.Node {
	if name := tree.Delete(spec, "version"); name != nil && tree.Len(tree.Get(spec, "versions")) == 0 {
		version := tree.MapOf("name", name)
		tree.Append(version, "served", tree.Bool(true))
		tree.Append(version, "storage", tree.Bool(true))
		tree.Set(spec, "versions", tree.List(version))
	}
	versions := tree.Items(tree.Get(spec, "versions"))
	for _, version := range versions {
		tree.SetDefault(version, "served", tree.Bool(false))
		tree.SetDefault(version, "storage", tree.Bool(false))
	}
	tree.Rename(spec, "validation", "schema")
	for _, key := range []string{"subresources", "additionalPrinterColumns", "schema"} {
		if shared := tree.Delete(spec, key); !tree.IsAbsent(shared) {
			for _, version := range versions {
				if own := tree.Get(version, key); tree.IsAbsent(own) || tree.IsList(own) && tree.Len(own) == 0 {
					tree.Set(version, key, tree.Clone(shared))
				}
			}
		}
	}
	return versions
}

func convertWebhook(conversion *tree.Node) {
	clientConfig := tree.Delete(conversion, "webhookClientConfig")
	reviewVersions := tree.Delete(conversion, "conversionReviewVersions")
	if tree.Text(conversion, "strategy") != "Webhook" {
		return
	}
	if tree.Len(reviewVersions) == 0 {
		reviewVersions = tree.Strings("v1beta1")
	}
	webhook := tree.Ensure(conversion, "webhook")
	if clientConfig != nil {
		tree.Set(webhook, "clientConfig", clientConfig)
	}
	tree.Set(webhook, "conversionReviewVersions", reviewVersions)
}

// approveGroup adds the annotation without which v1 refuses a group that Kubernetes protects.
func approveGroup(root *tree.Node) {
	const annotation = "api-approved.kubernetes.io"
	group := "." + tree.Text(root, "spec", "group")
	protected := strings.HasSuffix(group, ".k8s.io") || strings.HasSuffix(group, ".kubernetes.io")
	if protected && object.Annotation(root, annotation) == nil {
		object.SetAnnotation(root, annotation, "unapproved, converted from apiextensions.k8s.io/v1beta1")
	}
}
