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
	hereDocument = regexp.MustCompile(`<<'?EOF'?\n`)
	usesCluster  = regexp.MustCompile(`^(KUBE_CTX=(\w+) )?terraform `)
)

func shownCommands(page string) []shownCommand {
	var commands []shownCommand
	for _, block := range commandBlock.FindAllStringSubmatch(page, -1) {
		inDocument := false
		for line := range strings.Lines(block[2]) {
			if inDocument {
				commands[len(commands)-1].line += "\n" + strings.TrimSuffix(line, "\n")
				inDocument = line != "EOF\n"
			} else if command, prompted := strings.CutPrefix(line, "$ "); prompted || block[1] == "sh" {
				inDocument = hereDocument.MatchString(line)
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

// shellFor starts the clusters that a page's commands use, if any.
func shellFor(t *testing.T, commands []shownCommand) stack.Command {
	var contexts []string
	for _, c := range commands {
		if use := usesCluster.FindStringSubmatch(c.line); use != nil && !slices.Contains(contexts, use[2]) {
			contexts = append(contexts, use[2])
		}
	}
	if len(contexts) == 0 {
		return stack.Command{Name: "sh", Dir: t.TempDir()}
	}
	return stack.NewCluster(t).NewWorkspace().UserShell(slices.DeleteFunc(contexts, func(name string) bool { return name == "" })...)
}

// runPage runs a page's commands in one shell, so that cd and export carry over.
func runPage(t *testing.T, commands []shownCommand) {
	shell, results := shellFor(t, commands), t.TempDir()
	shell.Env = append(shell.Env, "GIT_AUTHOR_NAME=Reader", "GIT_COMMITTER_NAME=Reader", "EMAIL=reader@example.com")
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
