package filters_test

import (
	"encoding/base64"
	"testing"
)

const certificate = `-----BEGIN CERTIFICATE-----
MIIBMjCB5aADAgECAhRSivWwqMGuob4bSiVQqYJb3bS4IzAFBgMrZXAwDzENMAsG
A1UEAwwEdGVzdDAeFw0yNjEyMjYwODE2MDZaFw0yNjEyMjcwODE2MDZaMA8xDTAL
BgNVBAMMBHRlc3QwKjAFBgMrZXADIQBj4EX99ml6JUHPkqS2/+mb0f5n45CjxRc8
ZC6ZFoUZgKNTMFEwHQYDVR0OBBYEFKoOIrGvBi5zSYqcCSDVYLzgx03XMB8GA1Ud
IwQYMBaAFKoOIrGvBi5zSYqcCSDVYLzgx03XMA8GA1UdEwEB/wQFMAMBAf8wBQYD
K2VwA0EAX9/iQfaKtcFyxnztgnFNAV0hMZnKDC3FqYcSVib8vcUE/KRCKPtkly4W
oXnQUw2nzdftbwlO9RWHsZqtWQpODQ==
-----END CERTIFICATE-----
`

func TestOnlyAnExportLosesWhatAClusterAssigns(t *testing.T) {
	service := func(metadata, spec string) string {
		return doc("v1 Service", "metadata: {name: a, "+metadata+"}\nspec: "+spec)
	}
	const fixed, created = "{clusterIP: 10.0.0.10}", "creationTimestamp: '2020-01-01T00:00:00Z'"
	account := func(metadata, secrets string) string {
		return doc("v1 ServiceAccount", "metadata: {name: a, "+metadata+"}\nsecrets: "+secrets)
	}
	testRule(t, "server-fields", []row{
		{name: "a version", in: service("resourceVersion: '1'", fixed), out: service("", fixed), findings: "info metadata.resourceVersion inconsistent"},
		{name: "a version and a time", in: service("resourceVersion: '1', "+created, fixed), out: service("", fixed),
			findings: "info metadata.resourceVersion inconsistent, info metadata.creationTimestamp inconsistent"},
		{name: "an export", in: service("uid: u, resourceVersion: '1'", fixed), out: service("", "{}"),
			findings: "info spec.clusterIP, info metadata.uid reject, info metadata.resourceVersion inconsistent"},
		{name: "a token that is named by hand", in: account("uid: u, resourceVersion: '1'", "[{name: a-token-x7k2p}, {name: a-token-vault}]"),
			out: account("", "[{name: a-token-vault}]"), findings: "info secrets[0], info metadata.uid reject, info metadata.resourceVersion inconsistent"},
		{name: "annotations with similar names", in: service("annotations: {example.com/last-applied: '2020-01-01', kapp.k14s.io/original-owner: a}", fixed)},
		{name: "another tool's copy", in: service(`annotations: {example.com/last-applied: '{"spec":{}}'}`, fixed), out: service("", fixed),
			findings: `info metadata.annotations["example.com/last-applied"]`},
	})
}

func TestOnlyAClaimTemplateLosesItsStatus(t *testing.T) {
	const template = "spec: {volumeClaimTemplate: {spec: {}, status: {phase: Bound}}}"
	testRule(t, "status", []row{
		{name: "a policy's match", in: widget("spec: {match: {kind: PersistentVolumeClaim, status: {phase: Pending}}}")},
		{name: "a policy's pattern", in: widget("spec: {pattern: {volumeClaimTemplates: [{status: {phase: Pending}}]}}")},
		{name: "no schema", in: widget(template)},
		{name: "an open schema", with: withSpec("{" + open + "}"), in: widget("spec: {volumeClaimTemplate: {spec: {}, status: {phase: Pending}}}")},
		{name: "a claim's schema", with: withSpec("{properties: {volumeClaimTemplate: {properties: {spec: {properties: {accessModes: {}}}}}}}"),
			in: widget(template), out: widget("spec: {volumeClaimTemplate: {spec: {}}}"), findings: "info spec.volumeClaimTemplate.status"},
	})
}

func TestCABundlesThatCannotWork(t *testing.T) {
	bundle := "caBundle: " + base64.StdEncoding.EncodeToString([]byte(certificate))
	const export = "uid: u, resourceVersion: '1', "
	const injects = "annotations: {cert-manager.io/inject-ca-from: a/b}"
	const injected = export + "managedFields: [{fieldsV1: {'f:spec': {'f:caBundle': {}}}}]"
	service := func(metadata, spec string) string {
		return doc("apiregistration.k8s.io/v1 APIService", "metadata: {name: a, "+metadata+"}\nspec: {"+spec+"}")
	}
	crd := func(config string) string {
		return doc("apiextensions.k8s.io/v1 CustomResourceDefinition", "spec: {conversion: {webhook: {clientConfig: {"+config+"}}}}")
	}
	testRule(t, "ca-bundle", []row{
		{name: "no certificate in a CRD", in: crd("caBundle: XG4="), out: crd(""), findings: "warning spec.conversion.webhook.clientConfig.caBundle reject"},
		{name: "no certificate", in: service("", "caBundle: XG4="), out: service("", ""), findings: "warning spec.caBundle differ"},
		{name: "a vendor's", in: crd(bundle) + service(injects, bundle)},
		{name: "injected on request", in: service(export+injects, bundle), out: service(export+injects, ""), findings: "info spec.caBundle differ"},
		{name: "injected by its manager", in: service(injected, bundle), out: service(injected, ""), findings: "info spec.caBundle differ"},
		{name: "exported with no sign of an injector", in: service(export, bundle), findings: "warning spec.caBundle"},
	})
}

func TestHooks(t *testing.T) {
	hook := func(annotations string) string {
		return doc("batch/v1 Job", "metadata: {name: a, annotations: {"+annotations+"}}")
	}
	const helm, argo = `warning metadata.annotations["helm.sh/hook"]`, `warning metadata.annotations["argocd.argoproj.io/hook"]`
	testRule(t, "hooks", []row{
		{name: "later", target: typed, in: hook("helm.sh/hook: 'pre-delete,test'") + widget(""), out: widget(""), findings: helm},
		{name: "Argo CD", target: typed, in: hook("argocd.argoproj.io/hook: PostDelete") + widget(""), out: widget(""), findings: argo},
		{name: "at the install", target: typed, in: hook("helm.sh/hook: 'post-upgrade, post-install'") + hook("argocd.argoproj.io/hook: PreSync")},
		{name: "no hook", target: typed, in: hook("helm.sh/hook-weight: '1'")},
		{name: "kubectl", in: hook("helm.sh/hook: post-delete"), findings: helm},
	})
}
