package stack

import (
	"path/filepath"
	"regexp"
)

var (
	dependencies     = regexp.MustCompile(`(?m)^  depends_on = \[[^\]]*\]\n`)
	addressInMessage = regexp.MustCompile(`(module\.\w+\.)?kubernetes_manifest\.\w+`)
)

// resource returns the address that an error is about. An inconsistent result names it only in its text.
func (d Diagnostic) resource() string {
	if d.Address != "" {
		return d.Address
	}
	return addressInMessage.FindString(d.Detail)
}

// applyHeldBack applies the rest of a failed run. Otherwise one bad Service would make every
// workload that waits for it look wrong. It takes the order out of the module, which cannot be regenerated afterwards.
func (w *Workspace) applyHeldBack(failed Run) Run {
	culprits := map[string]bool{}
	for _, d := range failed.Diagnostics {
		culprits[d.resource()] = culprits[d.resource()] || d.Severity == "error"
	}
	var targets []string
	for address := range failed.Actions {
		if !culprits[address] {
			targets = append(targets, "-target="+address)
		}
	}
	if len(targets) == 0 {
		return Run{}
	}
	files, _ := filepath.Glob(w.Path("*.tf"))
	for _, file := range files {
		WriteFile(w.t, file, dependencies.ReplaceAllString(ReadFile(w.t, file), ""))
	}
	return w.Try("apply", targets...)
}
