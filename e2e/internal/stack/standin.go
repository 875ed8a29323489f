package stack

import (
	"crypto/rand"
	"strings"
)

// canBeReplaced is false for the kinds that the server completes at their creation and then holds immutable.
// They are judged by a dry-run creation of a stand-in.
func canBeReplaced(object Object) bool {
	kind := object.GroupVersionKind().GroupKind().String()
	return kind != "Job.batch" && kind != "Pod"
}

// makeStandIn renames an object, since even a dry run refuses a name that is taken.
func makeStandIn(object *Object) {
	object.SetName("stand-in-" + strings.ToLower(rand.Text()))
	object.SetResourceVersion("")
}

// takeAllocations gives a stand-in what the server allocated to the live object, wherever the server has copied it.
func takeAllocations(standIn *Object, live Object) {
	liveNames := map[string]string{standIn.GetName(): live.GetName(), string(standIn.GetUID()): string(live.GetUID())}
	if volume := tokenVolume(*standIn); volume != "" {
		liveNames[volume] = tokenVolume(live)
	}
	rename(standIn.Object, liveNames)
	standIn.SetCreationTimestamp(live.GetCreationTimestamp())
	standIn.Object["status"] = live.Object["status"]
}

func tokenVolume(pod Object) string {
	for _, volume := range items(field(pod, "spec", "volumes")) {
		if name, _ := entries(volume)["name"].(string); strings.HasPrefix(name, "kube-api-access-") {
			return name
		}
	}
	return ""
}

func rename(value Value, names map[string]string) Value {
	switch value := value.(type) {
	case string:
		if name, found := names[value]; found {
			return name
		}
	case map[string]Value:
		for key, entry := range value {
			value[key] = rename(entry, names)
		}
	case []Value:
		for i, item := range value {
			value[i] = rename(item, names)
		}
	}
	return value
}
