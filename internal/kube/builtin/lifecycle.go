package builtin

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/vendorize/vendorize/internal/manifest/object"
)

// Release is the minor version of a Kubernetes 1.x release.
type Release int

const (
	// Oldest is the first release with v1 CRDs and server-side apply.
	Oldest Release = 16
	// Baseline is the oldest release that output suits when no version is given.
	Baseline Release = 29
	// Newest is the release of the k8s.io/api module.
	Newest Release = 37
)

func (r Release) String() string { return "1." + strconv.Itoa(int(r)) }

// ParseRelease reads a version such as 1.34, v1.34.2 or 1.34.2-eks-1.
func ParseRelease(text string) (Release, error) {
	match := regexp.MustCompile(`^v?1\.(\d{1,3})(?:$|[.+-])`).FindStringSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("%q is not a Kubernetes version: write it like 1.34", text)
	}
	minor, _ := strconv.Atoi(match[1]) // the pattern admits digits only
	if Release(minor) < Oldest {
		return 0, fmt.Errorf("version %s is older than %s, the oldest that is supported; if you meant 1.%d0, put it in quotes, since YAML drops the last zero", text, Oldest, minor)
	}
	return Release(minor), nil
}

// Lifecycle says which releases serve one version of a kind.
type Lifecycle struct {
	Introduced Release
	Removed    Release // zero while no removal is planned
	// Successor is the apiVersion that an object can move to and mean the same.
	Successor string
}

// ServedBy reports whether the release has the API, which may be off by default.
func (l Lifecycle) ServedBy(r Release) bool {
	return r >= l.Introduced && (l.Removed == 0 || r < l.Removed)
}

// LifecycleOf returns the lifecycle of a built-in API, and false for a version that is not known.
func LifecycleOf(id object.ID) (Lifecycle, bool) {
	lifecycle, listed := removedAPIs[api{id.APIVersion, id.Kind}]
	t := typesOf(id.GroupKind())[id.APIVersion]
	if t == nil {
		return lifecycle, listed
	}
	value := reflect.New(t).Interface()
	if v, ok := value.(interface{ APILifecycleIntroduced() (int, int) }); ok {
		_, minor := v.APILifecycleIntroduced()
		lifecycle.Introduced = Release(minor)
	}
	if v, ok := value.(interface{ APILifecycleRemoved() (int, int) }); ok && !listed {
		_, minor := v.APILifecycleRemoved()
		lifecycle.Removed = Release(minor)
	}
	return lifecycle, true
}

// IsOffByDefault reports whether a cluster serves a known API only if it is told to. That holds for each alpha,
// and since 1.24 for each new beta but flow control's, which followed one that was on.
func IsOffByDefault(id object.ID) bool {
	lifecycle, _ := LifecycleOf(id)
	return IsAlpha(id) || strings.Contains(id.Version(), "beta") && lifecycle.Introduced >= 24 && id.GroupKind().Group != "flowcontrol.apiserver.k8s.io"
}

// IsAlpha reports whether an object's version is an alpha.
func IsAlpha(id object.ID) bool { return strings.Contains(id.Version(), "alpha") }

// Replacement returns the most stable apiVersion in which the release serves
// the object's kind, or "" if it serves none.
func Replacement(id object.ID, release Release) string {
	if moved := (object.ID{APIVersion: removedAPIs[api{id.APIVersion, id.Kind}].Successor, Kind: id.Kind}); moved.APIVersion != "" {
		id = moved // which may be in another group
	}
	candidates := []object.ID{}
	for apiVersion := range typesOf(id.GroupKind()) {
		candidates = append(candidates, object.ID{APIVersion: apiVersion, Kind: id.Kind})
	}
	for removed := range removedAPIs {
		if candidate := (object.ID{APIVersion: removed.apiVersion, Kind: removed.kind}); candidate.GroupKind() == id.GroupKind() {
			candidates = append(candidates, candidate)
		}
	}
	var best object.ID
	for _, candidate := range candidates {
		lifecycle, _ := LifecycleOf(candidate)
		if lifecycle.ServedBy(release) && (best.Kind == "" || version.CompareKubeAwareVersionStrings(candidate.Version(), best.Version()) > 0) {
			best = candidate
		}
	}
	return best.APIVersion
}
