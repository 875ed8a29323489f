package trial

import (
	"fmt"
	"os"
)

// residentBytes returns the memory that a process occupies, or 0 if that is not known.
func residentBytes(pid int) int64 {
	var size, pages int64
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(data), &size, &pages)
	return pages * int64(os.Getpagesize())
}
