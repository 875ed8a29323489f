package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/crypto/bcrypt"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// transcript gathers all that vendorize and Terraform print for a workspace.
type transcript struct {
	*stack.Workspace
	t    *testing.T
	text strings.Builder
}

func (s *transcript) note(outcome stack.Outcome) {
	s.t.Helper()
	if s.text.WriteString(outcome.Stdout + outcome.Stderr); outcome.Status != 0 {
		s.t.Fatalf("exit status %d\n%s%s", outcome.Status, outcome.Stdout, outcome.Stderr)
	}
}

func (s *transcript) generate(args ...string) {
	s.t.Helper()
	s.note(s.TryGenerate(args...))
}

// run applies or destroys, and notes what a person sees of that.
func (s *transcript) run(args ...string) {
	s.t.Helper()
	s.note(s.Command(append(args, "-auto-approve", "-no-color")...).Try(s.t))
}

// wantNone fails the test if a value was printed, or is in a generated file.
func (s *transcript) wantNone(values ...string) {
	s.t.Helper()
	text := s.text.String()
	for _, pattern := range []string{"*.tf", "*.md", ".vendorize.json", "*/*.tf"} {
		files, _ := filepath.Glob(s.Path(pattern))
		for _, file := range files {
			text += stack.ReadFile(s.t, file)
		}
	}
	for _, value := range values {
		if value == "" || strings.Contains(text, value) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(value))) {
			s.t.Errorf("the value %q is empty, printed or in a file", value)
		}
	}
}

func chartOf(t *testing.T, template string) string {
	chart := t.TempDir()
	stack.WriteFile(t, filepath.Join(chart, "Chart.yaml"), "{apiVersion: v2, name: db, version: 1.0.0}")
	stack.WriteFile(t, filepath.Join(chart, "templates/all.yaml"), template)
	return chart
}

func valuesOf(t *testing.T, cluster *stack.Cluster, secret string, keys ...string) (values []string) {
	for _, key := range keys {
		values = append(values, fromBase64(t, cluster.Get(secret, "{.data."+key+"}")))
	}
	return values
}

// adoptRelease installs a chart with Helm, adopts it, and regenerates it without the flags for that. The values and the pods must stay as they are.
func adoptRelease(t *testing.T, cluster *stack.Cluster, program, chart, name, workload string, keys ...string) (s *transcript, flags, values []string) {
	cluster.Helm("install", name, chart, "--namespace", "default").Run(t)
	values, pods := valuesOf(t, cluster, "secret/"+name, keys...), cluster.Get(workload, "{.metadata.uid} {.spec.template}")
	s, flags = &transcript{Workspace: cluster.NewWorkspace(), t: t}, []string{chart, "--release", name, "--namespace", "default", "--kube-version", "1.34"}
	s.Program = program
	for _, more := range [][]string{{"--import", "--take-over"}, nil} {
		if s.generate(append(more, flags...)...); more != nil {
			s.Init()
		}
		s.run("apply")
		wantEqual(t, "the values", fmt.Sprint(valuesOf(t, cluster, "secret/"+name, keys...)), fmt.Sprint(values))
		wantEqual(t, "the pods' template", cluster.Get(workload, "{.metadata.uid} {.spec.template}"), pods)
	}
	s.WantEmptyPlan()
	return s, flags, values
}

// destroyKeepingPasswords destroys the module with the command that keeps its passwords.
func destroyKeepingPasswords(t *testing.T, cluster *stack.Cluster, s *transcript) {
	shell := s.UserShell()
	command := regexp.MustCompile(`terraform destroy -target.*`).FindString(stack.ReadFile(t, s.Path("README.md")))
	shell.Args, shell.Env = []string{"-ec", strings.ReplaceAll(command, "terraform ", s.Program+" ")}, append(shell.Env, "KUBE_CONFIG_PATH="+cluster.CurrentKubeconfig())
	s.note(shell.Try(t))
	wantEqual(t, "what is left", cluster.Kubectl("get", "secret/db", "statefulset/db", "--ignore-not-found", "--output", "name").Run(t), "")
}

var lookupKeys = []string{"password", "url", "token", "key"}

func TestAdoptedPasswordsStay(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			if program == "tofu" {
				onlyInLongRun(t)
			}
			cluster, runs := stack.NewCluster(t), atomic.Int32{}
			cluster.RunningTasks(func(tasks []stack.Task) { runs.Add(int32(len(tasks))) }, func() {
				s, _, values := adoptRelease(t, cluster, program, absolute(t, "testdata/lookup"), "db", "statefulset/db", lookupKeys...)
				wantEqual(t, "the hook's runs", runs.Load(), 1)

				destroyKeepingPasswords(t, cluster, s)
				s.run("apply")
				wantEqual(t, "the values after a reinstall", fmt.Sprint(valuesOf(t, cluster, "secret/db", lookupKeys...)), fmt.Sprint(values))
				wantEqual(t, "the hook's runs after a reinstall", runs.Load(), 2)
				s.wantNone(append(values, strings.TrimSuffix(strings.TrimPrefix(values[1], "db://app:"), "@db"))...)
			})
		})
	}
}

func TestAnAdoptedPasswordChangesOnlyOnRequest(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	cluster := stack.NewCluster(t)
	cluster.RunningTasks(func([]stack.Task) {}, func() {
		s, flags, values := adoptRelease(t, cluster, "terraform", absolute(t, "testdata/lookup"), "db", "statefulset/db", lookupKeys...)
		forgetful := cluster.NewWorkspace()
		forgetful.Generate(flags...)
		forgetful.Init()
		stack.WriteFile(t, forgetful.Path("terraform.tfstate"), stack.ReadFile(t, s.Path("terraform.tfstate")))
		if run := forgetful.Try("plan"); run.Err() == nil || !run.Says("has adopted the value") {
			t.Errorf("an output that knows nothing of the adoption plans %v: %v", run.Actions, run.Err())
		}

		const checksum = "{.spec.template.metadata.annotations.checksum/secret}"
		before := cluster.Get("statefulset/db", checksum)
		s.run("apply", "-replace=random_password.chart_db_password")
		s.WantEmptyPlan()
		now := valuesOf(t, cluster, "secret/db", lookupKeys...)
		if now[0] == values[0] || cluster.Get("statefulset/db", checksum) == before {
			t.Error("the password or its checksum is as it was")
		}
		wantEqual(t, "the other values", fmt.Sprint(now[1:]), fmt.Sprint(values[1:]))
		s.wantNone(values[0], now[0])
	})
}

func TestASharedDigestFollowsEachPassword(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	cluster := stack.NewCluster(t)
	root := cluster.NewWorkspace()
	root.Generate(chartOf(t, `{{ define "keys" }}{{ range until 33 }}k{{ . }}: {{ randAlphaNum 9 }}, {{ end }}{{ end }}`+manifest("v1 Secret", "db", `stringData: { {{ include "keys" . }} }`)+
		strings.Replace(workload("Deployment", "db", "replicas: 0", "", image1), "template: {metadata: {", `template: {metadata: {annotations: {sum: {{ include "keys" . | sha256sum }} }, `, 1)), "--namespace", "default")
	root.Init()
	root.Apply()
	root.WantEmptyPlan()
	before := cluster.Get("deployment/db", "{.spec.template}")
	root.Apply("-replace=random_password.chart_db_k7")
	root.WantEmptyPlan()
	if cluster.Get("deployment/db", "{.spec.template}") == before {
		t.Error("the checksum does not follow a new password")
	}
}

// Below a module's depends_on, Terraform reads the cluster only in the apply.
func TestAChildModuleAdoptsOverAValueOfItsOwn(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	cluster := stack.NewCluster(t)
	chart := chartOf(t, `{{ $p := randAlphaNum 20 }}`+manifest("v1 Secret", "db", `stringData: {password: {{ $p }}, htpasswd: {{ htpasswd "me" $p | quote }} }`)+
		strings.Replace(workload("Deployment", "db", "replicas: 0", "", image1), "template: {metadata: {", "template: {metadata: {annotations: {sum: {{ randAlphaNum 20 | sha256sum }} }, ", 1))
	cluster.Helm("install", "db", chart, "--namespace", "default").Run(t)
	password, pods := valuesOf(t, cluster, "secret/db", "password")[0], cluster.Get("deployment/db", "{.spec.template}")
	s := &transcript{Workspace: cluster.NewWorkspace(), t: t}
	generate := func(flags ...string) {
		s.note(stack.Vendorize(append([]string{"fetch", chart, "--namespace", "default", "--format", "module", "-o", s.Path("db")}, flags...)...).Try(t))
	}
	stack.WriteFile(t, s.Path("main.tf"), "resource \"terraform_data\" \"first\" {}\nmodule \"db\" {\nsource = \"./db\"\ndepends_on = [terraform_data.first]\n}")
	generate()
	s.Init()
	if !s.Try("apply").Says("already exist") {
		t.Fatal("the objects were created a second time")
	}
	generate("--import=module.db")
	stack.WriteFile(t, s.Path("imports.tf"), stack.ReadFile(t, s.Path("db/for-root-module/imports.tf")))
	if refused := s.Command("apply", "-auto-approve", "-no-color").Try(t); refused.Status == 0 || !strings.Contains(refused.Stderr, "another value than the cluster") || strings.Contains(refused.Stderr+refused.Stdout, password) {
		t.Fatalf("exit status %d\n%s", refused.Status, refused.Stderr)
	}
	s.run("apply", "-replace=module.db.random_password.chart_db_htpasswd", "-replace=terraform_data.first")
	s.WantEmptyPlan()
	values := valuesOf(t, cluster, "secret/db", "password", "htpasswd")
	wantEqual(t, "the password", values[0], password)
	wantEqual(t, "the pods' template", cluster.Get("deployment/db", "{.spec.template}"), pods)
	if err := bcrypt.CompareHashAndPassword([]byte(strings.TrimPrefix(values[1], "me:")), []byte(password)); err != nil {
		t.Error(err)
	}
	s.wantNone(password)
}

func TestVendorChartsKeepAnAdoptedPassword(t *testing.T) {
	chart := filepath.Join(os.Getenv("VENDORIZE_CHARTS"), "grafana")
	if _, err := os.Stat(chart); err != nil {
		t.Skip("the folder in VENDORIZE_CHARTS has no chart grafana")
	}
	t.Parallel()
	s, _, values := adoptRelease(t, stack.NewCluster(t), "terraform", chart, "grafana", "deployment/grafana", "admin-password")
	s.wantNone(values...)
}

func TestAPasswordThatCannotBeReadBackIsImported(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	cluster := stack.NewCluster(t)
	root := cluster.NewWorkspace()
	chart := chartOf(t, stack.ReadFile(t, "testdata/lookup/templates/hook.yaml")+manifest("v1 Secret", "db", "stringData: {password: {{ randAlphaNum 24 | lower }} }"))
	cluster.Kubectl("create", "secret", "generic", "db", "--from-literal=password=in-use").Run(t)
	flags := []string{chart, "--namespace", "default", "--import"}
	refusal := root.TryGenerate(flags...)
	commands := regexp.MustCompile("`(terraform (?:apply|import) [^`]*)`").FindAllStringSubmatch(refusal.Stderr, -1)
	if refusal.Status != 1 || len(commands) != 2 {
		t.Fatalf("exit status %d\n%s", refusal.Status, refusal.Stderr)
	}
	root.Generate(append(flags, "--accept", "Secret/db")...)
	root.Init()
	for _, command := range commands {
		shell := root.UserShell()
		shell.Args, shell.Env = []string{"-ec", strings.Replace(command[1], "EXISTING_VALUE", "in-use", 1)}, append(shell.Env, "KUBE_CONFIG_PATH="+cluster.CurrentKubeconfig())
		shell.Run(t)
	}
	root.Apply()
	root.WantEmptyPlan()
	wantEqual(t, "the password", valuesOf(t, cluster, "secret/db", "password")[0], "in-use")
}

const hiddenTemplate = `{{ $password := randAlphaNum 20 }}{{ $cert := genSelfSignedCert "db" nil nil 30 }}
apiVersion: v1
kind: Secret
metadata: {name: db}
stringData: {password: {{ $password }}, token: {{ uuidv4 }}, htpasswd: {{ htpasswd "me" .Values.given | quote }} }
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
immutable: true
data: {crt: {{ b64enc $cert.Cert }} }
---
apiVersion: v1
kind: ConfigMap
metadata: {name: db}
data: {db.conf: "password={{ $password }}"}
`

func TestGeneratedValuesAreHiddenAndRenewed(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	s := &transcript{Workspace: cluster.NewWorkspace(), t: t}
	bundle := func(more string) stack.Outcome {
		file := stack.WriteFile(t, filepath.Join(filepath.Dir(s.Dir), "vendorize.yaml"), fmt.Sprintf("apiVersion: vendorize.dev/v1alpha1\nkind: Bundle\nmetadata: {name: db}\n"+
			"spec: {sources: [%q], format: module, output: %q, namespace: default, variables: {given: {sensitive: true}}, helm: {values: {given: '${var.given}'}}, %s}",
			chartOf(t, hiddenTemplate), filepath.Base(s.Dir), more))
		return stack.Vendorize("sync", "--file", file).Try(t)
	}
	if refusal := bundle(""); refusal.Status != 1 || !strings.Contains(refusal.Stderr, "plans print it") {
		t.Fatalf("exit status %d\n%s", refusal.Status, refusal.Stderr)
	}
	s.note(bundle("objects: [{select: ConfigMap, resourceType: kubectl_manifest}]"))
	s.Init()
	var seen []string
	apply := func(given string, flags ...string) (certificate string) {
		stack.WriteFile(t, s.Path("terraform.tfvars"), fmt.Sprintf("given = %q\n", given))
		s.run(append([]string{"apply"}, flags...)...)
		s.WantEmptyPlan()
		values := valuesOf(t, cluster, "secret/db", "password", "token", "htpasswd")
		wantEqual(t, "the file", cluster.Get("configmap/db", `{.data.db\.conf}`), "password="+values[0])
		wantEqual(t, values[1]+" is a UUID", regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`).MatchString(values[1]), true)
		hash := strings.TrimPrefix(values[2], "me:")
		if err := bcrypt.CompareHashAndPassword([]byte(hash), []byte(given)); err != nil {
			t.Error(err)
		}
		seen = append(seen, given, values[0], values[1], hash)
		return valuesOf(t, cluster, "secret/tls", "crt")[0]
	}
	if apply("first-planted") == apply("second-planted", "-replace=tls_self_signed_cert.chart_tls_crt", "-replace=random_password.chart_db_password") {
		t.Error("the immutable Secret has the old certificate")
	}
	s.run("destroy")
	s.wantNone(seen...)
}

func TestAUUIDInTheStateIsNotGivenUp(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	root, chart := stack.NewCluster(t).NewWorkspace(), chartOf(t, manifest("v1 Secret", "db", "stringData: {token: {{ uuidv4 }} }"))
	printed := stack.WriteFile(t, root.Path("printed.tf"), stack.Vendorize("fetch", chart, "--format", "hcl", "--namespace", "default").Run(t))
	root.Init()
	root.Apply()
	if err := os.Remove(printed); err != nil {
		t.Fatal(err)
	}
	root.Generate(chart, "--namespace", "default")
	root.Init()
	if run := root.Try("plan"); !run.Says("Instance cannot be destroyed") {
		t.Errorf("an output that knows nothing of the earlier one plans %v: %v", run.Actions, run.Err())
	}
}
