package stack

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Value is decoded JSON.
type Value = any

// entries returns a value as a map, or nil if it is none.
func entries(value Value) map[string]Value {
	asMap, _ := value.(map[string]Value)
	return asMap
}

// items returns a value as a list, or nil if it is none.
func items(value Value) []Value {
	asList, _ := value.([]Value)
	return asList
}

// Difference is a place where a live object is not the wanted one.
type Difference struct {
	Object Reference
	// Path is written as a.b[0]["x.y"].
	Path string
	// Live and Wanted are whole values, as JSON. A missing one is null.
	Live, Wanted string
	// Problem stands in for the path and the values when the object is missing, or the server refuses the wanted one.
	Problem string
}

func (d Difference) String() string {
	if d.Problem != "" {
		return fmt.Sprintf("%s: %s", d.Object, d.Problem)
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s: is %s, want %s", d.Object, d.Path, d.Live, d.Wanted))
}

// Differences returns where two values differ, by key and then by index. A null is as good as a missing key.
func Differences(live, wanted Value) []Difference { return differencesAt("", live, wanted) }

func differencesAt(path string, live, wanted Value) []Difference {
	var found []Difference
	liveMap, wantedMap, liveList, wantedList := entries(live), entries(wanted), items(live), items(wanted)
	switch {
	case liveMap != nil && wantedMap != nil:
		return entryDifferences(path, liveMap, wantedMap)
	case liveMap != nil && wanted == nil, live == nil && wantedMap != nil:
		// An entry has the same path whether or not it is the only one in its map.
		found = entryDifferences(path, liveMap, wantedMap)
	case liveList != nil && wantedList != nil && len(liveList) == len(wantedList):
		for i := range liveList {
			found = append(found, differencesAt(fmt.Sprintf("%s[%d]", path, i), liveList[i], wantedList[i])...)
		}
		return found
	}
	if len(found) == 0 && !reflect.DeepEqual(live, wanted) {
		return []Difference{{Path: path, Live: asJSON(live), Wanted: asJSON(wanted)}}
	}
	return found
}

func entryDifferences(path string, live, wanted map[string]Value) []Difference {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(live)), maps.Keys(wanted))
	slices.Sort(keys)
	var found []Difference
	for _, key := range slices.Compact(keys) {
		found = append(found, differencesAt(withKey(path, key), live[key], wanted[key])...)
	}
	return found
}

const plainKeyPattern = `[A-Za-z_][\w-]*`

var (
	plainKey          = regexp.MustCompile(`^` + plainKeyPattern + `$`)
	bracketedPlainKey = regexp.MustCompile(`\["(` + plainKeyPattern + `)"\]`)
)

func withKey(path, key string) string {
	switch {
	case !plainKey.MatchString(key):
		return path + "[" + strconv.Quote(key) + "]"
	case path == "":
		return key
	}
	return path + "." + key
}

// canonicalPath writes a finding's path as a difference's. vendorize puts any key of a map type in brackets.
func canonicalPath(path string) string {
	return strings.TrimPrefix(bracketedPlainKey.ReplaceAllString(path, ".$1"), ".")
}

func asJSON(value Value) string {
	data, _ := json.Marshal(value) // what was decoded from JSON can be encoded
	return string(data)
}
