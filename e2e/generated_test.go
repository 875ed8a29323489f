package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// shopTemplate makes a password and certificates as charts do. Its second release asks for a longer password, and makes another first.
const shopTemplate = `{{- define "password" }}password: {{ randAlphaNum (int .Values.length) | b64enc }}{{ end }}
{{- $ca := genCA "shop-ca" 365 }}
{{- $cert := genSignedCert "shop" nil (list (printf "shop.%s.svc" .Release.Namespace) .Values.host) 365 $ca }}
apiVersion: v1
kind: Secret
metadata: {name: shop}
data:
  {{- if .Values.extra }}
  extra: {{ randAlphaNum 30 | b64enc }}
  {{- end }}
  {{ include "password" . }}
  host: {{ .Values.host | b64enc }}
  tls.crt: {{ $cert.Cert | b64enc }}
  tls.key: {{ $cert.Key | b64enc }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop}
data:
  shop.yaml: |
    motto: {{ .Values.motto | quote }}
    {{ pick .Values "motto" | toYaml | trim }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: shop}}
  template:
    metadata:
      labels: {app: shop}
      annotations: {checksum: {{ include "password" . | sha256sum }}}
    spec: {containers: [{name: shop, image: "example.com/shop:{{ .Chart.Version }}"}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: shop}
webhooks:
- name: shop.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {caBundle: {{ $ca.Cert | b64enc }}, service: {name: shop, namespace: default}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: carts.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Cart, plural: carts}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {caBundle: {{ $ca.Cert | b64enc }}, service: {name: shop, namespace: default}}}
`

func syncedShop(t *testing.T, dir, version, values, spec string) string {
	t.Helper()
	stack.WriteFile(t, filepath.Join(dir, "shop/Chart.yaml"), "{apiVersion: v2, name: shop, version: "+version+"}")
	stack.WriteFile(t, filepath.Join(dir, "shop/values.yaml"), "{host: a.example.com, motto: a, replicas: 1, "+values+"}")
	stack.WriteFile(t, filepath.Join(dir, "shop/templates/all.yaml"), shopTemplate)
	file := stack.WriteFile(t, filepath.Join(dir, "vendorize.yaml"), "apiVersion: vendorize.dev/v1alpha1\nkind: Bundle\nmetadata: {name: shop}\n"+
		"spec: {sources: [shop], format: module, output: module, namespace: default, kubeVersion: '1.34', "+spec+"}")
	stack.Vendorize("sync", "--file", file).Run(t)
	return filepath.Join(dir, "module")
}

func fromBase64(t *testing.T, text string) string {
	t.Helper()
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestGeneratedSecretsSurviveAnUpgrade(t *testing.T) {
	t.Parallel()
	const variables = "variables: {host: {}, motto: {}, replicas: {}}, helm: {values: {host: '${var.host}', motto: '${var.motto}', replicas: '${var.replicas}'}}"
	for _, secretType := range []string{"kubernetes_manifest", "kubernetes_secret_v1"} {
		t.Run(secretType, func(t *testing.T) {
			t.Parallel()
			cluster, dir, spec := stack.NewCluster(t), t.TempDir(), variables+", secretType: "+secretType
			root, module := cluster.NewWorkspace(), syncedShop(t, dir, "1.0.0", "length: 12", spec)
			stack.WriteFile(t, root.Path("main.tf"), fmt.Sprintf("module \"shop\" {\nsource = %q\nhost = \"b.example.com\"\nmotto = \"a: \\\"b\\\" # c\"\nreplicas = 2\n}", module))
			root.Init()
			root.Apply()
			root.WantEmptyPlan()
			live := func() (password, certificate, key, authority, checksum string) {
				secret := func(key string) string { return fromBase64(t, cluster.Get("secret/shop", "{.data."+key+"}")) }
				return secret("password"), secret(`tls\.crt`), secret(`tls\.key`),
					fromBase64(t, cluster.Get("validatingwebhookconfiguration/shop", "{.webhooks[0].clientConfig.caBundle}")),
					cluster.Get("deployment/shop", "{.spec.template.metadata.annotations.checksum}")
			}
			password, certificate, key, authority, checksum := live()
			wantEqual(t, "the password's length", len(password), 12)
			wantEqual(t, "the CRD's authority", fromBase64(t, cluster.Get("crd/carts.example.com", "{.spec.conversion.webhook.clientConfig.caBundle}")), authority)
			wantEqual(t, "the variables", cluster.Get("deployment/shop", "{.spec.replicas} ")+fromBase64(t, cluster.Get("secret/shop", "{.data.host}")), "2 b.example.com")
			wantEqual(t, "the file", cluster.Get("configmap/shop", `{.data.shop\.yaml}`), `motto: "a: \"b\" # c"`+"\n"+`motto: 'a: "b" # c'`+"\n")
			pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
			if err != nil {
				t.Fatal(err)
			}
			authorities := x509.NewCertPool()
			authorities.AppendCertsFromPEM([]byte(authority))
			for _, host := range []string{"shop.default.svc", "b.example.com"} {
				if _, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: authorities, DNSName: host}); err != nil {
					t.Error(err)
				}
			}
			if files := contentsOf(t, module); strings.Contains(files, password) || strings.Contains(files, "BEGIN") {
				t.Error("the module has a generated value")
			}

			syncedShop(t, dir, "2.0.0", "length: 20, extra: true", spec)
			root.Apply()
			root.WantEmptyPlan()
			wantEqual(t, "the image", cluster.Get("deployment/shop", "{.spec.template.spec.containers[0].image}"), "example.com/shop:2.0.0")
			wantEqual(t, "what was generated", fmt.Sprint(live()), password+certificate+key+authority+checksum)

			root.Apply("-replace=module.shop.random_password.chart_shop_password")
			if newPassword, _, _, _, newChecksum := live(); newPassword == password || newChecksum == checksum {
				t.Error("the checksum does not follow a new password")
			}
		})
	}
}
