// Package e2e tests vendorize's output against real Terraform, a real API server and real kustomize.
package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

func TestMain(m *testing.M) {
	stack.RunIfSandbox()
	if err := stack.CheckTools(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// onlyInLongRun keeps a slow test out of CI, which has a time limit.
func onlyInLongRun(t *testing.T) {
	if testing.Short() {
		t.Skip("`make e2e-long` runs it")
	}
}

func absolute(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func temporary(t *testing.T, content string) string {
	t.Helper()
	return stack.WriteFile(t, filepath.Join(t.TempDir(), "input.yaml"), content)
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %.500s", err, text)
	}
	return value
}

// check returns the findings of `vendorize check`.
func check(t *testing.T, args ...string) []stack.Finding {
	t.Helper()
	outcome := stack.Vendorize(append([]string{"check", "--report", "json"}, args...)...).Try(t)
	if outcome.Status > 1 {
		t.Fatal(outcome.Stderr)
	}
	return stack.ParseReport(t, outcome.Stdout)
}

// predicts reports whether check gives an object, named as KIND/NAME, the effect.
func predicts(findings []stack.Finding, object, effect string) bool {
	for _, f := range findings {
		if f.Object.Kind+"/"+f.Object.Name == object && f.Effect == effect {
			return true
		}
	}
	return false
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantNoDifferences(t *testing.T, what string, differences []stack.Difference) {
	t.Helper()
	for _, difference := range differences {
		t.Errorf("%s: %s", what, difference)
	}
}

// wantSameMeaning fails the test unless the live objects are what the vendor wrote.
func wantSameMeaning(t *testing.T, cluster *stack.Cluster, release stack.Release, tolerances ...stack.Tolerance) {
	t.Helper()
	if err := cluster.Judge(release, tolerances...); err != nil {
		t.Errorf("the live objects are not the vendor's:\n%v", err)
	}
}
