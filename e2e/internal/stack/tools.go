// Package stack runs the real programs that judge vendorize's output, all on loopback.
package stack

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Tool returns the path of a program that `make e2e` installed or built.
func Tool(name string) string {
	switch name {
	case "vendorize":
		return os.Getenv("VENDORIZE")
	case "sh":
		return name
	}
	return filepath.Join(os.Getenv("VENDORIZE_STACK"), "bin", name)
}

// CheckTools returns an error unless the programs are in place. A missing one is never a reason to skip.
func CheckTools() error {
	for _, name := range []string{"vendorize", "etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "kustomize", "terraform", "tofu", "yq"} {
		if _, err := os.Stat(Tool(name)); err != nil {
			return errors.New(name + " is missing: run this through `make e2e` or `make bench`, which install it")
		}
	}
	return nil
}

// Outcome is how a program ended.
type Outcome struct {
	Stdout, Stderr string
	Status         int
}

// Command is a program to run.
type Command struct {
	Name  string
	Args  []string
	Dir   string
	Env   []string
	Stdin string
}

// Try runs the command, and fails the test only if it cannot be started.
func (c Command) Try(t testing.TB) Outcome {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), Tool(c.Name), c.Args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, strings.NewReader(c.Stdin), &stdout, &stderr
	// The environment is built from nothing, so that no real cluster or cloud account is in reach.
	path := strings.Join([]string{filepath.Dir(Tool("vendorize")), filepath.Dir(Tool("kubectl")), os.Getenv("PATH")}, string(os.PathListSeparator))
	cmd.Env = append([]string{"PATH=" + path, "HOME=" + t.TempDir()}, c.Env...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatalf("%s: %v", c.Name, err)
	}
	return Outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs the command, which must succeed, and returns its standard output.
func (c Command) Run(t testing.TB) string {
	t.Helper()
	outcome := c.Try(t)
	if outcome.Status != 0 {
		t.Fatalf("%s %s: exit status %d\n%s\n%.2000s", c.Name, strings.Join(c.Args, " "), outcome.Status, outcome.Stderr, outcome.Stdout)
	}
	return outcome.Stdout
}

// Vendorize returns a command line of the product.
func Vendorize(args ...string) Command { return Command{Name: "vendorize", Args: args} }

// WriteFile writes a file, with its folder, and returns its path.
func WriteFile(t testing.TB, path, content string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

// ReadFile returns a file's content.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Corpus returns the paths that the globs match among the real vendor files, and skips the test without them.
func Corpus(t testing.TB, globs ...string) []string {
	t.Helper()
	return VendorFiles(t, "corpus", globs...)
}

// VendorFiles is Corpus for any folder of real vendor files.
func VendorFiles(t testing.TB, folder string, globs ...string) []string {
	t.Helper()
	root, _ := filepath.Abs(filepath.Join("../../shared", folder))
	if _, err := os.Stat(root); err != nil {
		t.Skipf("the vendors' files are not at ../shared/%s, beside the checkout", folder)
	}
	var paths []string
	for _, glob := range globs {
		matches, _ := filepath.Glob(filepath.Join(root, glob))
		if len(matches) == 0 {
			t.Fatalf("%s has no %s", root, glob)
		}
		paths = append(paths, matches...)
	}
	return paths
}
