package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// environment returns the user's, so that their credentials and proxies apply,
// with every kind of prompt turned off.
func environment() []string {
	// Inside a git hook these point at the user's own repository.
	repositoryVariables := []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_NAMESPACE", "GIT_PREFIX",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
		"GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_DEFAULT_HASH",
	}
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(repositoryVariables, name)
	})
	return append(inherited,
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
		"LANGUAGE=en", // Some failures can be told apart only by their words.
		"GIT_ALLOW_PROTOCOL="+cmp.Or(os.Getenv("GIT_ALLOW_PROTOCOL"), "file:git:http:https:ssh"),
	)
}

// configureSSH adds batch mode, and key if there is one, to the user's ssh command.
func (r *Repository) configureSSH(ctx context.Context, key []byte) error {
	command := os.Getenv("GIT_SSH_COMMAND")
	if command == "" {
		command, _ = r.run(ctx, "config", "--get", "core.sshCommand") // It fails when unset.
	}
	if len(key) == 0 && (command == "" && os.Getenv("GIT_SSH") != "" || strings.Contains(strings.ToLower(command), "plink")) {
		return nil // These programs need not know OpenSSH's options.
	}
	command = cmp.Or(command, "ssh") + " -o BatchMode=yes"
	if len(key) > 0 {
		file := filepath.Join(r.folder, "identity")
		if err := os.WriteFile(file, key, 0o600); err != nil {
			return err
		}
		command += " -o IdentitiesOnly=yes -i '" + strings.ReplaceAll(filepath.ToSlash(file), "'", `'\''`) + "'"
	}
	r.env = append(r.env, "GIT_SSH_COMMAND="+command)
	return nil
}

func (r *Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	settings := []string{
		"--git-dir=.",
		"-c", "core.hooksPath=" + os.DevNull,
		"-c", "gc.auto=0", "-c", "maintenance.auto=false",
		// One growing pack shows progress, and takes less room than loose objects.
		"-c", "fetch.unpackLimit=1",
	}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir, cmd.Env = r.folder, r.env
	cmd.WaitDelay = 2 * time.Second
	isolate(cmd)
	return cmd
}

func (r *Repository) run(ctx context.Context, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	// Output keeps only the ends of a long standard error, which a server can fill.
	output, err := cmd.Output()
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", fmt.Errorf("git %s: %s", args[0], oneLine(exit.Stderr))
	}
	// An ssh control master may outlive git and keep its pipes open.
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(bytes.TrimSpace(output)), nil
}

// oneLine also keeps a server's control characters away from the terminal.
func oneLine(text []byte) string {
	return strings.Join(strings.FieldsFunc(string(text), func(r rune) bool { return r <= ' ' }), " ")
}
