package review

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/shell"
)

func TestPrintedCommandsKeepTheirQuoting(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"a\t'$(echo ran)'", "a`$(echo ran)`", "a\n'$(echo ran)'\n", "a  \\\"b\u2028\x1b[0m\xff", "\t1"} {
		command := "printf %s " + shell.Quote(name)
		for form, printed := range map[string]string{
			"squeezed": strings.Join(strings.Fields(command), " "),
			"text":     strings.TrimPrefix(report.OneLine("\t"+command), `\t`),
			"markdown": strings.Trim(markdownProse("`"+command+"`"), "`"),
		} {
			if got, err := exec.CommandContext(t.Context(), "bash", "-c", printed).Output(); err != nil || string(got) != name {
				t.Errorf("%s: %s prints %q, want %q (error: %v)", form, printed, got, name, err)
			}
		}
	}
}
