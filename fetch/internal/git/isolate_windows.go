package git

import (
	"os/exec"
	"strconv"
)

// isolate lets a cancellation end cmd's children too.
func isolate(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
