package main

import (
	"os"
	"runtime/debug"
)

// tuneGarbageCollector collects less often, since a run is short and keeps most of what it allocates.
func tuneGarbageCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
}
