package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// shownCommand is a command in the docs, with the output that stands under it.
type shownCommand struct{ line, output string }

var (
	commandBlock = regexp.MustCompile("(?ms)^```(sh|console)\n(.*?)^```")
	statusRemark = regexp.MustCompile(`# exits with (\d)$`)
)

func shownCommands(page string) []shownCommand {
	var commands []shownCommand
	for _, block := range commandBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[2]) {
			if command, prompted := strings.CutPrefix(line, "$ "); prompted || block[1] == "sh" {
				// The binary under test is built already.
				commands = append(commands, shownCommand{line: strings.TrimSpace(strings.Replace(command, "go run ./cmd/", "", 1))})
			} else {
				commands[len(commands)-1].output += line
			}
		}
	}
	// This test runs under make itself.
	return slices.DeleteFunc(commands, func(c shownCommand) bool { return strings.HasPrefix(c.line, "make ") })
}

// shows reports whether the output has each run of shown lines, in order.
func (c shownCommand) shows(output string) bool {
	output = "\n" + output + "\n"
	for part := range strings.SplitSeq("\n"+c.output, "\n...") {
		_, rest, found := strings.Cut(output, strings.TrimSuffix(part, "\n")+"\n")
		if output = "\n" + rest; !found {
			return false
		}
	}
	return true
}

func TestCommandsInTheDocs(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../docs/*.md")
	for _, page := range append(pages, "../README.md") {
		if commands := shownCommands(stack.ReadFile(t, page)); len(commands) > 0 {
			t.Run(filepath.Base(page), func(t *testing.T) {
				t.Parallel()
				runPage(t, commands)
			})
		}
	}
}

// runPage runs a page's commands in one shell, so that cd and export carry over.
func runPage(t *testing.T, commands []shownCommand) {
	shell, results := stack.Command{Name: "sh", Dir: t.TempDir()}, t.TempDir()
	if slices.ContainsFunc(commands, func(c shownCommand) bool { return strings.HasPrefix(c.line, "terraform ") }) {
		shell = stack.NewCluster(t).NewWorkspace().UserShell()
	}
	if err := os.CopyFS(filepath.Join(shell.Dir, "examples"), os.DirFS("../examples")); err != nil {
		t.Fatal(err)
	}
	result := func(i int, part string) string { return filepath.Join(results, fmt.Sprint(i, ".", part)) }
	for i, c := range commands {
		shell.Stdin += fmt.Sprintf("{ %s\n} </dev/null >%q 2>&1; printf %%s $? >%q\n", c.line, result(i, "output"), result(i, "status"))
	}
	shell.Run(t)
	for i, c := range commands {
		want := "0"
		if remark := statusRemark.FindStringSubmatch(c.line); remark != nil {
			want = remark[1]
		}
		if status, output := stack.ReadFile(t, result(i, "status")), stack.ReadFile(t, result(i, "output")); status != want || !c.shows(output) {
			t.Errorf("%s\nexits with %s, and prints\n%s\nThe docs have %s, and\n%s", c.line, status, output[max(0, len(output)-3000):], want, c.output)
		}
	}
}
