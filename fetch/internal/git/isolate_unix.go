//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// isolate gives cmd a session of its own. That leaves it no terminal to prompt
// on, and lets a cancellation end its children too.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
