package resource

import (
	"strings"
	"testing"
)

func TestFileNames(t *testing.T) {
	for _, name := range []string{"con", "versions", "configmap_my_override", strings.Repeat("long_", 100)} {
		if got := FileName(name, ".tf"); got == name+".tf" || len(got) > 103 || strings.HasSuffix(got, "override.tf") {
			t.Errorf("%s becomes %s", name, got)
		}
	}
}
