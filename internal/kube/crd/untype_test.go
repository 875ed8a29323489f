package crd_test

import (
	"fmt"
	"testing"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

func TestUntypeDropsOnlyTheRulesThatReadTheField(t *testing.T) {
	const (
		list   = `{"type": "array", "items": {"type": "object"}}`
		holder = `{"type": "object", "properties": {"rules": ` + list + `}}`
		schema = `{"type": "object", "x-kubernetes-validations": [{"rule": %q}], "properties": {"rules": ` + list + `, "a-b": ` + list + `, "if": ` + list +
			`, "wall": ` + holder + `, "walls": {"type": "array", "items": ` + holder + `}, "byName": {"type": "object", "additionalProperties": ` + holder + `}}}`
	)
	for _, c := range []struct {
		path, rule string
		dropped    bool
	}{
		{"rules", "size(self.wall.rules) > 0", false},
		{"rules", "self.walls.all(w, has(w.rules))", false},
		{"rules", `self.name != 'self.rules' && self.name != r"\" // self.rules`, false},
		{"rules", "has(self.rules)", true},
		{"rules", "oldSelf.value().?rules.hasValue()", true},
		{"rules", "self.walls.all(w, w.rules == self . rules)", true},
		{"a-b", "has(self.a__dash__b)", true},
		{"if", "has(self.__if__)", true},
		{"wall.rules", "has(self.rules)", false},
		{"wall.rules", "(has(self.x) ? self.wall : oldSelf.wall).rules == []", true},
		{"wall.rules", "[self.wall].exists(w, has(w.rules))", true},
		{"wall.rules", "self.?wall.optMap(w, w.rules).hasValue()", true},
		{"walls[0].rules", "self.walls[0].rules == []", true},
		{"walls[0].rules", "self.walls.filter(w, w.on).map(w, w).all(i, v, has(v.rules))", true},
		{"walls[0].rules", "self.walls.map(w, w.door).all(w, has(w.rules))", false},
		{"byName.a.rules", "self.byName.all(k, has(self.byName[k].rules))", true},
		{"byName.a.rules", "has(self.byName.main.rules)", true},
		{"byName.a.rules", "has(self.byName['a'].door.rules) || has(self.byName.rules)", false},
	} {
		root, _ := decode.JSON(fmt.Sprintf(schema, c.rule))
		_, changed := crd.Untype(root, tree.MustParsePath(c.path))
		if dropped := tree.Get(root, "x-kubernetes-validations") == nil; !changed || dropped != c.dropped {
			t.Errorf("untyping %s (%t): %s is dropped: %t", c.path, changed, c.rule, dropped)
		}
	}
}
