package builtin

import (
	"os"
	"regexp"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/shape"
)

// Each move is judged by kubectl in the e2e suite, or else keeps every field where it is.
func TestEachSuccessorIsJudged(t *testing.T) {
	specimens, err := os.ReadFile("../../../e2e/testdata/conversions.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for old, lifecycle := range removedAPIs {
		id, successor := object.ID{APIVersion: old.apiVersion, Kind: old.kind}, object.ID{APIVersion: lifecycle.Successor, Kind: old.kind}
		hasSpecimen := regexp.MustCompile(`apiVersion: ` + regexp.QuoteMeta(old.apiVersion) + `,?\s+kind: ` + old.kind + `\b`).Match(specimens)
		// kubectl does not know a CRD, so the suite converts one with the server's own library.
		if lifecycle.Successor == "" || hasSpecimen || id.GroupKind() == object.CRD {
			continue
		}
		if Shape(id).Partial || !fitsIn(Shape(id), Shape(successor)) {
			t.Errorf("%v has no object in conversions.yaml, and has fields that %s lacks", old, lifecycle.Successor)
		}
	}
}

func fitsIn(old, next *shape.Shape) bool {
	if old == next {
		return true
	}
	if old == nil || next == nil || old.Kind != next.Kind {
		return false
	}
	for key, field := range old.Fields {
		if key != "status" && !fitsIn(field.Shape, next.Fields[key].Shape) {
			return false
		}
	}
	return fitsIn(old.Elem, next.Elem)
}
