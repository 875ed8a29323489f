package security

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

var (
	containerLists = []string{"initContainers", "containers", "ephemeralContainers"}
	hostNamespaces = [][2]string{{"hostNetwork", "network"}, {"hostPID", "process IDs"}, {"hostIPC", "IPC namespace"}}
	// podKeys mark the place at which a custom resource sets up its operator's pods.
	podKeys = []string{"securityContext", "hostNetwork", "hostPID", "hostIPC", "volumes"}
)

func privileges(old, next *tree.Node) (messages []string) {
	id := object.Identify(next)
	if id.GroupKind() == (object.GroupKind{Kind: "PersistentVolume"}) {
		if after := text(next, "spec", "hostPath", "path"); after != "" && after != text(old, "spec", "hostPath", "path") {
			return []string{"the volume gives pods the host path " + after}
		}
		return nil
	}
	custom := !builtin.Is(id.GroupKind())
	before, after := map[string]*tree.Node{}, map[string]*tree.Node{}
	findPods(old, "", custom, before)
	findPods(next, "", custom, after)
	for _, place := range slices.Sorted(maps.Keys(after)) {
		for _, message := range podGains(before[place], after[place], custom) {
			if custom {
				message = "in " + strings.TrimPrefix(place, ".") + ", " + message
			}
			messages = append(messages, message)
		}
	}
	return messages
}

// findPods goes by keys alone, so that it finds pod templates in resources whose schema is not known.
func findPods(n *tree.Node, place string, custom bool, found map[string]*tree.Node) {
	has := func(key string) bool { return get(n, key) != nil }
	isTemplate := strings.HasSuffix(strings.ToLower(place), "template") || strings.HasSuffix(strings.ToLower(place), "template.spec")
	isPod := tree.IsUnknown(n) && isTemplate || tree.IsMap(n) && (slices.ContainsFunc(containerLists, func(key string) bool { return tree.IsList(tree.Get(n, key)) || tree.IsUnknown(tree.Get(n, key)) }) || custom && slices.ContainsFunc(podKeys, has))
	if isPod {
		found[place] = n
	}
	for key, value := range tree.Fields(n) {
		if !isPod || custom && !slices.Contains(containerLists, key) && !slices.Contains(podKeys, key) {
			findPods(value, place+"."+key, custom, found)
		}
	}
	for i, item := range tree.Items(n) {
		step := strconv.Itoa(i)
		if name := tree.Get(item, "name"); name != nil {
			step = "name=" + text(name)
		}
		findPods(item, place+"["+step+"]", custom, found)
	}
}

func podGains(old, next *tree.Node, custom bool) (messages []string) {
	if tree.IsUnknown(next) {
		if text(old) == text(next) {
			return nil
		}
		return []string{"the pods may have any privilege, since " + text(next) + " gives their template"}
	}
	for _, namespace := range hostNamespaces {
		if gained, doubt := turnsTo("true", text(old, namespace[0]), text(next, namespace[0])); gained {
			messages = append(messages, "the pods share the host's "+namespace[1]+doubt)
		}
	}
	earlier := map[string]container{}
	for _, c := range containers(old, custom) {
		earlier[c.name] = c
	}
	for _, c := range containers(next, custom) {
		if gains := c.gainsOver(earlier[c.name]); len(gains) > 0 {
			messages = append(messages, c.describe(earlier[c.name].node == nil && old != nil)+" "+strings.Join(gains, ", and "))
		}
	}
	return append(messages, hostPathGains(hostPaths(old), hostPaths(next))...)
}

// turnsTo reports whether a value becomes the dangerous one. If it only may, doubt says what that depends on.
func turnsTo(dangerous, before, after string) (gained bool, doubt string) {
	if before == after || before == dangerous || after != dangerous && !isOpen(after) {
		return false, ""
	}
	if isOpen(after) {
		doubt = " if " + after + " is " + dangerous
	}
	return true, doubt
}

// hostPaths returns, for each path on the host that a pod has as a volume, whether a container may write to it.
func hostPaths(pod *tree.Node) map[string]bool {
	readOnly, writable := map[string]bool{}, map[string]bool{}
	for _, c := range containers(pod, true) {
		for _, mount := range items(c.node, "volumeMounts") {
			if name := text(mount, "name"); text(mount, "readOnly") == "true" {
				readOnly[name] = true
			} else {
				writable[name] = true
			}
		}
	}
	anyUnknown := slices.ContainsFunc(slices.Collect(maps.Keys(writable)), isOpen)
	paths := map[string]bool{}
	for _, volume := range items(pod, "volumes") {
		if hostPath, name := text(volume, "hostPath", "path"), text(volume, "name"); hostPath != "" {
			hostPath = path.Clean(hostPath)
			paths[hostPath] = paths[hostPath] || writable[name] || anyUnknown || !readOnly[name]
		}
	}
	return paths
}

func hostPathGains(old, next map[string]bool) (messages []string) {
	const toWrite, toRead, nowWritable = "the pods can write to the host path ", "the pods can read the host path ", "the pods could only read, and can now write to, the host path "
	gains := map[string][]string{}
	for name, writes := range next {
		var couldRead, couldWrite bool
		for earlier, wrote := range old {
			if name == earlier || strings.HasPrefix(name, strings.TrimSuffix(earlier, "/")+"/") {
				couldRead, couldWrite = true, couldWrite || wrote
			}
		}
		switch {
		case writes && !couldRead:
			gains[toWrite] = append(gains[toWrite], name)
		case writes && !couldWrite:
			gains[nowWritable] = append(gains[nowWritable], name)
		case !couldRead:
			gains[toRead] = append(gains[toRead], name)
		}
	}
	for _, how := range slices.SortedFunc(maps.Keys(gains), func(a, b string) int { return cmp.Compare(b, a) }) {
		messages = append(messages, how+list(sorted(gains[how])))
	}
	return messages
}
