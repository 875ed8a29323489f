package stack

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

// forecast returns what `vendorize diff` says that Terraform will do to each object, in Terraform's words.
func forecast(t testing.TB, upgrade Upgrade, flags []string) map[Reference]string {
	t.Helper()
	outcome := Vendorize(append([]string{"diff", "--format", "json", joinFiles(t, upgrade.Old.Files), joinFiles(t, upgrade.New.Files)}, flags...)...).Try(t)
	var review struct {
		Plan []struct {
			Action string
			Object Reference
		}
	}
	if err := json.Unmarshal([]byte(outcome.Stdout), &review); err != nil {
		t.Fatalf("vendorize diff: %v\n%s", err, outcome.Stderr)
	}
	actions := map[Reference]string{}
	for _, step := range review.Plan {
		actions[step.Object] = strings.Replace(step.Action, "destroy", "delete", 1)
	}
	return actions
}

// joinFiles makes one source of a release, since diff takes one for each side.
func joinFiles(t testing.TB, files []string) string {
	var texts []string
	for _, file := range files {
		texts = append(texts, ReadFile(t, file))
	}
	return WriteFile(t, filepath.Join(t.TempDir(), "release.yaml"), strings.Join(texts, "\n---\n"))
}
