//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func configMaps(prefix string, count int) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s%d, namespace: a}}\n", prefix, i)
	}
	return b.String()
}

func TestClosedPipe(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	cmd, stderr := command(t, configMaps("a", 1), "fetch", "-")
	cmd.Stdout = writer
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != exitFailed || !strings.Contains(stderr.String(), "broken pipe") {
		t.Errorf("%v: %s", err, stderr)
	}
}

func TestKillInMidWriteIsMended(t *testing.T) {
	killed, fresh := t.TempDir(), t.TempDir()
	generate := func(folder, prefix string, count int) *exec.Cmd {
		cmd, _ := command(t, configMaps(prefix, count), "fetch", "-", "--format", "module", "-o", folder)
		return cmd
	}
	victim := generate(killed, "second", 2000)
	if generate(killed, "first", 10).Run() != nil || victim.Start() != nil {
		t.Fatal("vendorize did not run")
	}
	// Whether the kill lands during the renames or just after them, the outcome must be the same.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if _, err := os.Stat(filepath.Join(killed, "configmap_a_second0.tf")); err == nil {
			break
		}
	}
	_, _ = victim.Process.Kill(), victim.Wait()
	var listings [][]string
	for _, folder := range []string{killed, fresh} {
		if err := generate(folder, "third", 10).Run(); err != nil {
			t.Fatal(err)
		}
		names, _ := filepath.Glob(filepath.Join(folder, "*"))
		for i := range names {
			names[i] = filepath.Base(names[i])
		}
		listings = append(listings, names)
	}
	if !slices.Equal(listings[0], listings[1]) {
		t.Errorf("after the kill: %.500v\nin a fresh folder: %v", listings[0], listings[1])
	}
}
