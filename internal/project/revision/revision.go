// Package revision copies files out of a git commit into a temporary folder.
// It makes no request, and writes nothing to the repository.
package revision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/support/shell"
)

// Base is the commit that a working tree is compared with.
type Base struct {
	Commit string
	// Note tells the reader how the commit was chosen, unless that goes without saying.
	Note string

	repository repository
}

// Find returns the commit at which the branch that is checked out in a folder left a revision.
func Find(ctx context.Context, folder, name string) (Base, error) {
	if name == "" || strings.HasPrefix(name, "-") {
		return Base{}, fmt.Errorf("%q is not a git revision; name a branch, a tag or a commit, such as origin/main", name)
	}
	top, err := repository(folder).text(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return Base{}, fmt.Errorf("the configuration must lie in a git repository: %w", err)
	}
	r := repository(filepath.FromSlash(top))
	tip := r.commit(ctx, name)
	if tip == "" {
		return Base{}, r.missing(ctx, name)
	}
	heads := slices.DeleteFunc([]string{r.commit(ctx, "HEAD"), r.commit(ctx, "MERGE_HEAD")}, func(commit string) bool { return commit == "" })
	fork, _ := r.text(ctx, append([]string{"merge-base", tip}, heads...)...) // which fails if there is none
	switch {
	case fork == tip:
		return Base{tip, "", r}, nil
	case fork != "":
		return Base{fork, fmt.Sprintf("This branch left %s at commit %.12s. The review compares with that commit, and leaves out what %[1]s has changed since.", name, fork), r}, nil
	case r.isShallow(ctx):
		return Base{tip, fmt.Sprintf("This shallow clone does not show where the branch left %s, so the review compares with %[1]s itself. If the branch lacks commits of %[1]s, "+
			"their changes appear in reverse; to leave them out, run `%s`.", name, shell.Join([]string{"git", "fetch", "--unshallow", r.remoteOf(ctx, name)})), r}, nil
	}
	return Base{tip, fmt.Sprintf("This branch shares no history with %s, so the review compares with %[1]s itself.", name), r}, nil
}

var (
	fullHash  = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	shortHash = regexp.MustCompile(`^[0-9a-f]{7,39}$`)
)

// missing returns the error for a revision that the clone lacks, with the command that fetches it.
func (r repository) missing(ctx context.Context, name string) error {
	remote, shallow, start := r.remoteOf(ctx, name), r.isShallow(ctx), name
	if i := strings.IndexAny(name, "~^"); i > 0 {
		start = name[:i]
	}
	if remote == "" {
		return fmt.Errorf("the repository has no revision %q, and no remote to fetch it from; check its spelling", name)
	}
	if r.commit(ctx, remote+"/"+name) != "" && start != "HEAD" {
		return fmt.Errorf("this clone has no revision %q, but it has %s/%[1]s; pass that instead", name, remote)
	}
	command := []string{"git", "fetch"}
	if shallow && (start != name || shortHash.MatchString(name)) {
		command = append(command, "--unshallow")
	} else if shallow {
		command = append(command, "--depth=1")
	}
	command = append(command, remote)
	switch branch, tracks := strings.CutPrefix(strings.TrimPrefix(start, "refs/remotes/"), remote+"/"); {
	case r.commit(ctx, start) != "" && !tracks, shortHash.MatchString(start):
	case fullHash.MatchString(start):
		command = append(command, start)
	case tracks:
		command = append(command, branch+":refs/remotes/"+remote+"/"+branch)
	default:
		command = append(command, start+":"+start)
	}
	return fmt.Errorf("this clone has no revision %q; check its spelling, or fetch it with `%s`", name, shell.Join(command))
}

// repository is a folder in a working tree.
type repository string

func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	// A git hook sets these to paths that hold only in its own folder.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	// A partial clone would otherwise download what it lacks into .git. Older gits know only the second variable.
	cmd.Dir, cmd.Env = string(r), append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0")
	return cmd
}

func (r repository) text(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// commit returns the hash of a revision, or "" if the clone lacks it.
func (r repository) commit(ctx context.Context, name string) string {
	hash, err := r.text(ctx, "rev-parse", "--verify", "--quiet", name+"^{commit}")
	if err != nil || !fullHash.MatchString(hash) {
		return ""
	}
	return hash
}

func (r repository) isShallow(ctx context.Context) bool {
	answer, _ := r.text(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}

// remoteOf returns the remote that a revision names, or else the likeliest one, or "" if there is none.
func (r repository) remoteOf(ctx context.Context, name string) string {
	list, _ := r.text(ctx, "remote")
	remotes := strings.Split(list, "\n")
	for _, remote := range remotes {
		if strings.HasPrefix(strings.TrimPrefix(name, "refs/remotes/"), remote+"/") {
			return remote
		}
	}
	return remotes[max(0, slices.Index(remotes, "origin"))]
}
