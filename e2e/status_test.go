package e2e

import (
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

const awkwardNote = "it's $(text) ${too}"

func TestBlockDeviceGetsItsStatusOnce(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	crd, device := stack.Corpus(t, "openebs-ndm/v2.1.0/openebs.io_blockdevices.yaml")[0], "testdata/devices.yaml"
	cluster := stack.NewCluster(t)
	state := func() string { return cluster.Get("blockdevice/disk", "{.status.claimState} {.status.state}") }
	workspace := cluster.NewWorkspace()
	workspace.Generate(crd, device, "--status", "strip")
	workspace.Install()
	wantEqual(t, "the status without the remedy", state(), " ")
	cluster.Kubectl("delete", "blockdevice/disk").Run(t)

	workspace.Generate(crd, device)
	wantEqual(t, "an empty context is refused", workspace.Try("plan", "-var", "kube_context=").Says("whichever cluster"), true)
	wantEqual(t, "a wrong context fails the apply", workspace.Try("apply", "-var", "kube_context=other").Err() != nil, true)
	workspace.Apply()
	wantEqual(t, "the status", state(), "Unclaimed Active")
	workspace.WantEmptyPlan()

	cluster.Kubectl("delete", "blockdevice/disk").Run(t)
	workspace.Apply()
	wantEqual(t, "the status after a second creation", state(), "Unclaimed Active")

	cluster.Kubectl("patch", "blockdevice/disk", "--type=merge", "-p", `{"status":{"claimState":"Claimed"}}`).Run(t)
	changed := temporary(t, strings.Replace(stack.ReadFile(t, device), "first", "second", 1))
	workspace.Generate(crd, changed)
	wantEqual(t, "changes in an update", len(workspace.Apply().Actions), 1)
	wantEqual(t, "the status after an update", state(), "Claimed Active")

	adopter := cluster.NewWorkspace()
	adopter.Generate(crd, changed, "--import")
	adopter.Init()
	adopter.Apply()
	wantEqual(t, "the status after an import", state(), "Claimed Active")
	adopter.WantEmptyPlan()
}

func TestStatusTakesEachRoute(t *testing.T) {
	t.Parallel()
	const source = "testdata/statuses.yaml"
	cluster := stack.NewCluster(t)
	cluster.Kubectl("create", "-f", trapCRDs).Run(t)
	cluster.Kubectl("wait", "--for=condition=Established", "-f", trapCRDs).Run(t)
	wantNotes := func(what string) {
		wantEqual(t, what, cluster.Get("gadget/subresource", "blob/schemaless", "{.items[*].status.note}"), awkwardNote+" "+awkwardNote)
		cluster.Kubectl("delete", "-f", source).Run(t)
	}
	for what, flags := range map[string][]string{
		"with the CRDs":    {"--with", trapCRDs},
		"without the CRDs": nil,
		"kubectl_manifest": {"--with", trapCRDs, "--resource-type", "kubectl_manifest"},
	} {
		workspace := cluster.NewWorkspace()
		workspace.Generate(append(flags, source, "--status", "relocate")...)
		workspace.Init()
		workspace.Apply()
		workspace.WantEmptyPlan()
		wantNotes(what)
	}

	relocated := temporary(t, stack.Vendorize("fetch", source, "--status", "relocate").Run(t))
	cluster.Kubectl("create", "-f", relocated).Run(t)
	shell := cluster.NewWorkspace().UserShell()
	shell.Args = []string{"-ec", stack.Vendorize("status", relocated, "--with", trapCRDs).Run(t)}
	shell.Run(t)
	wantNotes("the commands of vendorize status")
}
