package trial

import (
	"encoding/gob"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"
)

const (
	// nameVariable is set in the environment of a child.
	nameVariable = "VENDORIZE_TRIAL"
	// The marks set the child's lines apart from any that the program's other packages print as they start.
	stepMark, doneMark = "vendorize-step ", "vendorize-done"
	// outOfMemory is also what Go says when the system refuses it more.
	outOfMemory = "out of memory"
)

// order is what a child reads from its standard input.
type order[Request any] struct {
	Request     Request
	MemoryBytes int64
}

// Serve returns at once, unless [Run] has started this process under the name. Then it does the work and exits.
// Called from an init function, it lets any program that imports the package be its own child.
func Serve[Request any](name string, work func(Request, Announce)) {
	if os.Getenv(nameVariable) != name {
		return
	}
	var o order[Request]
	if err := gob.NewDecoder(os.Stdin).Decode(&o); err != nil {
		quit(nameVariable + " is set, and standard input holds no request")
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		quit("the parent has ended")
	}()
	log.SetOutput(io.Discard) // the parent logs the same
	checkMemory := limitMemory(o.MemoryBytes)
	fmt.Println()
	work(o.Request, func(step string) {
		checkMemory()
		fmt.Printf("%s%q\n", stepMark, step)
	})
	checkMemory()
	fmt.Println(doneMark)
	syscall.Exit(0) // os.Exit would run the hooks of the race detector, which sleep for a second
}

func quit(why string) {
	fmt.Fprintln(os.Stderr, why)
	syscall.Exit(1)
}

// limitMemory ends the process once it holds more than it may, and returns how to check that at once.
// In Go's own count, an allocation shows before its pages are touched.
func limitMemory(limit int64) (check func()) {
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0)))
	atStart := heldBytes()
	debug.SetMemoryLimit(atStart + limit/4*3) // so that garbage does not count
	debug.SetMaxStack(int(limit / 8))         // a stack grows by being copied, which nothing can interrupt
	check = func() {
		if heldBytes() > atStart+limit {
			quit(outOfMemory)
		}
	}
	go func() {
		for range time.Tick(5 * time.Millisecond) {
			check()
		}
	}()
	return check
}

func heldBytes() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64() - samples[2].Value.Uint64())
}
