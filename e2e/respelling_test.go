package e2e

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// leaseSpec is how an operator would hold the resource.
type leaseSpec struct {
	Holder string            `json:"holder"`
	Term   metav1.Duration   `json:"term"`
	Quota  resource.Quantity `json:"quota"`
	Shared bool              `json:"shared,omitempty"`
}

// mutatingWebhook serves one that edits a spec and writes it back through its Go type, and returns its configuration.
func mutatingWebhook[Spec any](t *testing.T, resource string, edit func(*Spec)) string {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review struct {
			Request struct {
				UID    string
				Object struct{ Spec Spec }
			}
		}
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		edit(&review.Request.Object.Spec)
		spec, _ := json.Marshal(&review.Request.Object.Spec) // it was just decoded
		patch := base64.StdEncoding.EncodeToString(fmt.Appendf(nil, `[{"op":"replace","path":"/spec","value":%s}]`, spec))
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":%q,"allowed":true,"patchType":"JSONPatch","patch":%q}}`, review.Request.UID, patch)
	}))
	t.Cleanup(server.Close)
	authority := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	return manifest("admissionregistration.k8s.io/v1 MutatingWebhookConfiguration", "mutate", fmt.Sprintf(
		`webhooks: [{name: mutate.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: %q, caBundle: %s},
  rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [%s]}]}]`, server.URL, authority, resource))
}

func TestRespeltValuesConverge(t *testing.T) {
	t.Parallel()
	webhook := mutatingWebhook(t, "rentals", func(*leaseSpec) {})
	const rental = customKind("Rental")
	release := func(holder, term string) string {
		return webhook + rental.release("holder: {type: string}, term: {type: string}, quota: {x-kubernetes-int-or-string: true}, shared: {type: boolean}",
			"holder: "+holder+", term: "+term+", quota: 2000, shared: false")
	}
	i := newInstallation(t, stack.NewClusterWithWebhooks(t))
	i.regenerate(release("ann", "24h"))
	i.wantFinding("respelling", "mutate.example.com")
	i.Install()
	wantSpec := func(holder, term string) {
		t.Helper()
		wantEqual(t, "the spec", i.cluster.Get(rental.main(), "{.spec}"), fmt.Sprintf(`{"holder":%q,"quota":"2k","term":%q}`, holder, term))
		i.WantEmptyPlan()
	}
	wantSpec("ann", "24h0m0s")

	i.regenerate(release("ann", "90m"))
	i.Apply()
	wantSpec("ann", "1h30m0s")
	i.regenerate(release("bob", "90m"))
	i.Apply()
	wantSpec("bob", "1h30m0s")

	i.cluster.Kubectl("patch", rental.main(), "--type=merge", "-p", `{"spec":{"holder":"eve"}}`).Run(t)
	wantEqual(t, "drift in another field", i.Plan().Actions["kubernetes_manifest.rental_main"], "update")
}
