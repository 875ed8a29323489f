package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// mangled is base64 for bytes that change if they are taken for text and normalized.
const mangled = "/82A"

// watched runs Terraform as a user does, and fails the test if it prints a value that starts with "planted".
type watched struct {
	*stack.Workspace
	t *testing.T
}

var plantedValue = regexp.MustCompile("planted|cGxhbnRl|" + mangled)

func (w watched) try(args ...string) stack.Outcome {
	w.t.Helper()
	outcome := w.Command(slices.Insert(args, 1, "-no-color")...).Try(w.t)
	printed := outcome.Stdout + outcome.Stderr
	if at := plantedValue.FindStringIndex(printed); at != nil {
		w.t.Errorf("%v prints a Secret's value after:\n%s", args, printed[max(0, at[0]-600):at[1]])
	}
	return outcome
}

func (w watched) run(args ...string) {
	w.t.Helper()
	if outcome := w.try(args...); outcome.Status != 0 {
		w.t.Fatalf("%v: exit status %d\n%.3000s\n%s", args, outcome.Status, outcome.Stderr, outcome.Stdout[max(0, len(outcome.Stdout)-2000):])
	}
}

func (w watched) wantEmptyPlan() {
	w.t.Helper()
	w.run("plan", "-detailed-exitcode")
}

func toBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func wantSecrets(t *testing.T, cluster *stack.Cluster, path string, want map[string]string) {
	t.Helper()
	for name, text := range want {
		wantEqual(t, name+" at "+path, cluster.Get("secret/"+name, "{"+path+"}"), text)
	}
}

func vendorSecrets(release int) string {
	old, binary, word := map[int]string{1: "old: planted-old, emptied: planted-full", 2: "emptied: '', added: ''"}[release], map[int]string{1: "gA==", 2: "gQ=="}[release], fmt.Sprint("planted-", release)
	return manifest("v1 Secret", fmt.Sprintf("plain, labels: {release: r%d, only-%[1]d: a}, annotations: {only-%[1]d: a}", release), "stringData: {password: "+word+", "+old+"}") +
		manifest("v1 Secret", "text", "stringData: {password: "+word+"}") +
		manifest("v1 Secret", "empty", map[int]string{2: "stringData: {password: " + word + "}"}[release]) +
		manifest("v1 Secret", fmt.Sprintf("serving, labels: {release: r%d}", release), "type: kubernetes.io/tls, data: {tls.crt: '', tls.key: ''}") +
		manifest("v1 Secret", "basic", "type: kubernetes.io/basic-auth, stringData: {password: "+word+"}") +
		manifest("v1 Secret", "binary", "data: {store: "+binary+"}") +
		manifest("v1 Secret", "sealed", "immutable: true, stringData: {password: planted-sealed}") +
		manifest("v1 ServiceAccount", "robot", "") +
		manifest("v1 Secret", "token, annotations: {kubernetes.io/service-account.name: robot}", "type: kubernetes.io/service-account-token")
}

func TestSecretsStayHiddenAndShared(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			i := newInstallation(t, stack.NewCluster(t))
			w, shared := watched{i.Workspace, t}, []string{"secret/plain", "secret/text", "secret/empty", "secret/basic", "secret/binary"}
			addKey := func(key string) {
				i.cluster.Kubectl(append([]string{"patch", "--field-manager=operator", "-p", `{"metadata": {"labels": {"theirs": "a"}, "annotations": {"theirs": "a"}}, "data": {"` + key + `": "` + mangled + `"}}`}, shared...)...).Run(t)
			}
			i.Program = program
			i.regenerate(vendorSecrets(1))
			i.Init()
			w.run("apply", "-auto-approve")
			i.cluster.Kubectl("patch", "secret/serving", "--field-manager=operator", "-p", `{"data": {"tls.crt": "Y3J0", "tls.key": "`+mangled+`"}}`).Run(t)
			addKey("early")
			w.wantEmptyPlan()
			uids, token := i.uids("secrets"), i.cluster.Get("secret/token", "{.data.token}")

			i.regenerate(vendorSecrets(2))
			w.run("plan", "-out=saved")
			addKey("late")
			w.run("apply", "saved")
			w.wantEmptyPlan()
			theirs, password := `"early":"`+mangled+`",`, `"late":"`+mangled+`","password":"`+toBase64("planted-2")+`"}`
			upgraded := map[string]string{
				"plain": `{"added":"",` + theirs + `"emptied":"",` + password, "text": "{" + theirs + password, "empty": "{" + theirs + password, "basic": "{" + theirs + password,
				"binary": "{" + theirs + `"late":"` + mangled + `","store":"gQ=="}`, "serving": `{"tls.crt":"Y3J0","tls.key":"` + mangled + `"}`,
			}
			wantSecrets(t, i.cluster, ".data", upgraded)
			wantSecrets(t, i.cluster, ".metadata.labels", map[string]string{"plain": `{"only-2":"a","release":"r2","theirs":"a"}`, "serving": `{"release":"r2"}`})
			wantSecrets(t, i.cluster, ".metadata.annotations", map[string]string{"plain": `{"only-2":"a","theirs":"a"}`})
			wantEqual(t, "the UIDs and the token", i.uids("secrets")+i.cluster.Get("secret/token", "{.data.token}"), uids+token)

			i.cluster.Kubectl("patch", "secret/plain", "secret/text", "-p", `{"stringData": {"password": "planted-drift"}}`).Run(t)
			i.cluster.Kubectl("delete", "secret/empty").Run(t)
			w.run("apply", "-auto-approve")
			w.wantEmptyPlan()
			upgraded["empty"] = `{"password":"` + toBase64("planted-2") + `"}`
			wantSecrets(t, i.cluster, ".data", upgraded)

			w.run("destroy", "-auto-approve")
			wantEqual(t, "the Secrets that are left", i.cluster.Get("secrets", "{..metadata.name}"), "")
		})
	}
}

func TestStoredProjectsHandTheirSecretsOver(t *testing.T) {
	t.Parallel()
	for release, program := range map[string]string{"6a4acf6": "tofu", "bf6694f": "terraform"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			cluster, project := stack.NewCluster(t), t.TempDir()
			w := watched{cluster.NewWorkspace(), t}
			if err := os.CopyFS(project, os.DirFS("../testdata/released-"+release)); err != nil {
				t.Fatal(err)
			}
			sync := func(flags ...string) {
				stack.Vendorize(append([]string{"sync", "--file", filepath.Join(project, "vendorize.yaml")}, flags...)...).Run(t)
				w.Init()
			}
			w.Program, w.Dir = program, filepath.Join(project, "module")
			w.Install()
			cluster.Kubectl("patch", "secret/serving", "secret/login", "--field-manager=operator", "-p", `{"data": {"tls.key": "`+mangled+`"}}`).Run(t)
			cluster.AwaitControllers()
			live := func() string {
				return cluster.Get("secrets,deployments,replicasets,pods", "{range .items[*]}{.metadata.uid} {.data} {.metadata.labels}{end}")
			}
			before := live()

			// The worst order: the handover is confirmed before any apply, and the imports are forgotten.
			sync()
			imports := stack.ReadFile(t, w.Path("for-root-module/imports.tf"))
			sync("--accept", "Secret")
			importing := []string{"apply", "-auto-approve"}
			if program == "tofu" { // for which the changelog and the troubleshooting page each have a step
				w.Command("state", "rm", "kubernetes_manifest.secret_login", "kubernetes_manifest.secret_serving", "kubernetes_manifest.secret_basic", "kubernetes_manifest.secret_sealed").Run(t)
				importing = append(importing, "-replace=terraform_data.secret_serving_values")
			}
			if outcome := w.try("apply", "-auto-approve"); !strings.Contains(outcome.Stderr, "already exists") || live() != before {
				t.Fatalf("without its imports, the apply must fail and change no Secret:\n%s\n%s\n%s", outcome.Stderr, live(), before)
			}
			stack.WriteFile(t, w.Path("copy.tf"), imports)
			w.run(importing...)
			stack.WriteFile(t, w.Path("copy.tf"), "")
			w.wantEmptyPlan()
			wantEqual(t, "the Secrets and the pods", live(), before)

			// What the old type wrote is the vendor's to change and to remove.
			sources := filepath.Join(project, "app.yaml")
			stack.WriteFile(t, sources, strings.NewReplacer(", legacy: planted-legacy", "", `, stale: "yes"`, "", "planted-login", "planted-next", "planted-basic", "planted-next").Replace(stack.ReadFile(t, sources)))
			sync()
			w.run("apply", "-auto-approve")
			w.wantEmptyPlan()
			wantSecrets(t, cluster, ".data", map[string]string{"login": `{"password":"` + toBase64("planted-next") + `","tls.key":"` + mangled + `"}`, "basic": `{"password":"` + toBase64("planted-next") + `"}`})
			wantSecrets(t, cluster, ".metadata.labels", map[string]string{"login": `{"tier":"web"}`})
			w.run("destroy", "-auto-approve")
		})
	}
}

func TestStandardOutputNeverDestroysAnInstalledSecret(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	w := cluster.NewWorkspace()
	generate := func(keys string, flags ...string) {
		sources := temporary(t, manifest("v1 Secret", "api", "stringData: {"+keys+"}"))
		stack.WriteFile(t, w.Path("main.tf"), stack.Vendorize(append([]string{"fetch", sources, "--format", "hcl", "--namespace", "default"}, flags...)...).Run(t))
	}
	generate("a: b", "--secret-type", "kubernetes_manifest")
	w.Init()
	w.Apply()
	before := cluster.Get("secret/api", "{.metadata.uid} {.data}")
	generate("a: b")
	wantEqual(t, "the apply fails without the import", w.Try("apply").Says("already exists"), true)
	w.Command("import", "kubernetes_secret_v1.secret_api", "default/api").Run(t)
	generate("a: b, c: d")
	w.Apply()
	generate("a: b")
	w.Apply()
	w.WantEmptyPlan()
	wantEqual(t, "the Secret", cluster.Get("secret/api", "{.metadata.uid} {.data}"), before)
}

func TestValuesThatAreLeftToAController(t *testing.T) {
	t.Parallel()
	const rbac = "rbac.authorization.k8s.io/v1 "
	release := func(token, key string) string {
		return manifest("v1 Secret", "api, labels: {tier: "+key+"}", "stringData: {token: '"+token+"', user: "+key+"}") + manifest("v1 Secret", "rotated", "stringData: {key: "+key+"}") +
			manifest(rbac+"Role", "a", "rules: [{apiGroups: [''], resources: [secrets], resourceNames: [rotated], verbs: [update]}]") +
			manifest(rbac+"RoleBinding", "a", "roleRef: {kind: Role, name: a}, subjects: [{kind: ServiceAccount, name: default}]")
	}
	i := installed(t, release("first", "one"))
	i.upgrade(release("second", "two")) // after which the helpers alone own the values
	ceding := []string{"--computed", "Secret/api:data.token", "--computed", "Secret/api:metadata.labels"}
	i.regenerate(release("second", "two"), ceding...)
	i.Apply()
	wantSecrets(t, i.cluster, ".data.key", map[string]string{"rotated": toBase64("two")})
	wantSecrets(t, i.cluster, ".data.token}{.metadata.labels.tier", map[string]string{"api": toBase64("second") + "two"})

	i.cluster.Kubectl("patch", "secret/api", "secret/rotated", "--field-manager=operator", "-p", `{"stringData": {"token": "theirs", "key": "theirs"}}`).Run(t)
	i.WantEmptyPlan()
	i.regenerate(release("", "three"), ceding...)
	i.regenerate(release("", "three"), ceding...)
	i.Apply()
	i.WantEmptyPlan()
	wantSecrets(t, i.cluster, ".data.token}{.data.user", map[string]string{"api": toBase64("theirs") + toBase64("three")})
	wantSecrets(t, i.cluster, ".data.key", map[string]string{"rotated": toBase64("three")})
}
