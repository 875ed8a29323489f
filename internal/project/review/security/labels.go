package security

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// podSecurityLevels has the weakest first.
var podSecurityLevels = []string{"privileged", "baseline", "restricted"}

func weakerLabels(old, next *tree.Node) (messages []string) {
	for _, mode := range []string{"enforce", "audit", "warn"} {
		label := "pod-security.kubernetes.io/" + mode
		before, after := text(old, "metadata", "labels", label), text(next, "metadata", "labels", label)
		switch {
		case before == "privileged":
		case before == after:
			was, is := text(old, "metadata", "labels", label+"-version"), text(next, "metadata", "labels", label+"-version")
			if after != "" && was != is && minor(is) < minor(was) {
				messages = append(messages, fmt.Sprintf("the label %s-version now asks for the older checks of %s", label, is))
			}
		case after == "":
			messages = append(messages, fmt.Sprintf("the label %s was %s and is removed", label, before))
		case before == "" && (after == "privileged" || isOpen(after)): // The cluster's own default may be stricter.
			messages = append(messages, fmt.Sprintf("the label %s is set to %s", label, after))
		case before != "" && after != "restricted" && (isOpen(before) || slices.Index(podSecurityLevels, after) < slices.Index(podSecurityLevels, before)):
			messages = append(messages, fmt.Sprintf("the label %s weakens from %s to %s", label, before, after))
		}
	}
	return messages
}

// minor orders the versions of the checks. Without a number, a namespace gets the latest.
func minor(version string) int {
	if number, err := strconv.Atoi(strings.TrimPrefix(version, "v1.")); err == nil || isOpen(version) {
		return number
	}
	return 1 << 30
}
