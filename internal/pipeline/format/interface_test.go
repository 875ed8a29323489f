package format

import (
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/terraform/resource"
)

func TestVariablesStayTextInTheREADME(t *testing.T) {
	for want, v := range map[string]resource.Variable{
		"| The count, at most 3 (or 4). |":      {Description: "The count, at most 3 (or 4)."},
		`| \<img src=x> !\[a](b) \*c\* \&lt; |`: {Description: "<img src=x> ![a](b) *c* &lt;"},
		"| a\\\\\\|b \\`c\\` d https\\://e |":   {Description: "a\\|b `c`\r\nd https://e"},
		"| string # \\`\\<b>\\` \\| c | ":       {Type: "string # `<b>` | c"},
	} {
		if got := variableTable([]resource.Variable{v}); !strings.Contains(got, want) {
			t.Errorf("want %s in\n%s", want, got)
		}
	}
}
