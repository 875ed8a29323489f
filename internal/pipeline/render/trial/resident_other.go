//go:build !linux && !windows

package trial

import (
	"fmt"
	"os/exec"
	"strconv"
)

// residentBytes returns the memory that a process occupies, or 0 if that is not known. macOS has no way to ask that works without cgo, apart from ps.
func residentBytes(pid int) int64 {
	var kibibytes int64
	data, _ := exec.Command("/bin/ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	_, _ = fmt.Sscan(string(data), &kibibytes)
	return kibibytes << 10
}
