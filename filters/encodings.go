package filters

import (
	"encoding/json"
	"reflect"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/shape"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

var encodings = rule{
	name:   "encodings",
	reason: "Writes base64 data in a built-in object on one line, and times in UTC, as the server returns them.",
	visit: func(s *subject) {
		s.walkTyped(func(v *shape.Value) shape.Action {
			if v.Is(shape.Bytes) || v.Is(shape.Time) {
				reencode(s, v)
			}
			return shape.Keep
		})
	},
}

// reencode passes the value through its own Go type.
func reencode(s *subject, v *shape.Value) {
	form := "base64"
	if v.Shape.Kind == shape.Time {
		form = "RFC 3339"
	}
	typed := reflect.New(v.Shape.Type).Interface()
	if json.Unmarshal(tree.JSON(v.Node), typed) != nil {
		s.invalid(v.Path, problem{"the value is not valid " + form, "correct it", refusedByServer})
		return
	}
	encoded, _ := json.Marshal(typed) // what was just decoded can be encoded
	if canonical, _ := decode.JSON(string(encoded)); tree.IsString(canonical) && canonical.Value != v.Node.Value {
		s.fixed(v.Path, problem{"the server stores this " + form + " value in another form", "encode it again", inconsistent})
		tree.Replace(v.Node, canonical)
	}
}
