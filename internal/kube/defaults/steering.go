package defaults

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// steering lists, by Go type, the fields whose values decide which other fields have defaults.
var steering = map[string][]string{
	"DeploymentStrategy":        {"type"},
	"DaemonSetUpdateStrategy":   {"type"},
	"StatefulSetUpdateStrategy": {"type"},
	"ServiceSpec":               {"type", "sessionAffinity", "clusterIP", "externalIPs"},
	"NetworkPolicySpec":         {"egress"},
	"LimitRangeItem":            {"type", "max", "min", "default"},
	"Subject":                   {"kind"},
}

// Steers reports whether a field's value decides which of its neighbours have defaults. [Fill] writes none of those while it is unknown.
func Steers(goType, key string) bool { return slices.Contains(steering[goType], key) }

func (f fields) isSteeredByUnknown() bool {
	return slices.ContainsFunc(steering[f.shape.Name], func(key string) bool { return tree.IsUnknown(f.get(key)) })
}

// RollingUpdate returns a strategy's rollingUpdate with its defaults, given the vendor's, which may be nil. It returns nil for any other Go type.
func RollingUpdate(goType string, given *tree.Node) *tree.Node {
	kind, isStrategy := strings.CutSuffix(goType, "Strategy")
	if !isStrategy || tree.IsUnknown(given) {
		return nil
	}
	filled := tree.Clone(cmp.Or(given, tree.Map()))
	for key, value := range tree.Fields(constants()["RollingUpdate"+strings.TrimSuffix(kind, "Update")]) {
		tree.SetDefault(filled, key, tree.Clone(value))
	}
	return filled
}
