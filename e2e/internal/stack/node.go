package stack

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// node stands in for a kubelet and for the network of Services. It runs the containers for whose images it has a
// program, and marks any other lasting pod as ready. Pods that are meant to end are left to [Cluster.RunningTasks].
type node struct {
	t   testing.TB
	api *API
	// images has a static program under the name of each image. It is empty for a node that runs none.
	images string
	// dir has a short path, as socket files need.
	dir        string
	authority  []byte
	containers map[types.UID]*container
	// ready holds the containers to which Services lead, by their pods' UIDs.
	ready sync.Map
}

// NewClusterWithReadyPods is NewCluster with a node that runs nothing, so that rollouts end.
func NewClusterWithReadyPods(t testing.TB) *Cluster {
	t.Helper()
	c := NewCluster(t)
	c.MarkPodsReady()
	return c
}

// MarkPodsReady starts such a node.
func (c *Cluster) MarkPodsReady() { (&node{t: c.t, api: c.API()}).start() }

// NewClusterWithOperators calls webhooks, and runs each container whose image has the name of a program in a folder.
func NewClusterWithOperators(t testing.TB, images string) *Cluster {
	t.Helper()
	dir, err := os.MkdirTemp("", "node")
	if err != nil {
		t.Fatal(err)
	}
	n := &node{t: t, images: images, dir: dir, containers: map[types.UID]*container{}}
	t.Cleanup(n.removeFiles)
	// The server sends all that is meant for a Service's address to this socket, so no port needs privileges.
	services, outward := n.listen("services"), n.listen("api")
	egress := WriteFile(t, filepath.Join(dir, "egress.yaml"), fmt.Sprintf(`apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections: [{name: cluster, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %q}}}}]
`, services.Addr()))
	c := startServer(t, Tool("kube-apiserver"), []string{"--egress-selector-config-file", egress, "--enable-aggregator-routing=false",
		// An operator that serves an API reads these.
		"--requestheader-username-headers", "X-Remote-User",
		"--client-ca-file", WriteFile(t, filepath.Join(dir, "clients.crt"), Authority(t)), "--requestheader-client-ca-file", WriteFile(t, filepath.Join(dir, "proxies.crt"), Authority(t))})
	c.startControllers()
	n.api, n.authority = c.API(), []byte(ReadFile(t, c.path("apiserver.crt")))
	go serveTunnels(services, n.dialService)
	go forward(outward, func(net.Conn) (net.Conn, error) { return net.Dial("tcp", strings.TrimPrefix(n.api.server, "https://")) })
	n.start()
	return c
}

func (n *node) listen(name string) net.Listener {
	listener, err := net.Listen("unix", filepath.Join(n.dir, name))
	if err != nil {
		n.t.Fatal(err)
	}
	n.t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// removeFiles first shows a failed test the end of each program's log.
func (n *node) removeFiles() {
	if logs, _ := filepath.Glob(filepath.Join(n.dir, "*.log")); n.t.Failed() {
		for _, name := range logs {
			log := ReadFile(n.t, name)
			n.t.Logf("%s:\n%s", filepath.Base(name), log[max(0, len(log)-3000):])
		}
	}
	if err := os.RemoveAll(n.dir); err != nil {
		n.t.Error(err)
	}
}

func (n *node) start() {
	var running sync.WaitGroup
	running.Go(func() {
		for n.t.Context().Err() == nil {
			if err := n.reconcile(); err != nil {
				n.t.Error(err)
				break
			}
			time.Sleep(500 * time.Millisecond)
		}
		n.stopAllBut(nil)
	})
	n.t.Cleanup(running.Wait)
}

// reconcile returns only the errors that another try would not mend.
func (n *node) reconcile() error {
	var pods struct{ Items []pod }
	if n.api.call(http.MethodGet, "/api/v1/pods?fieldSelector=spec.restartPolicy%3DAlways", "", &pods) != nil {
		return nil
	}
	present := map[types.UID]bool{}
	for _, p := range pods.Items {
		present[p.Metadata.UID] = true
		c := n.containerOf(p)
		if c != nil {
			if c.mount(n.api) != nil || !c.isRunning() && c.writeAccount(n.api, n.authority) != nil {
				continue
			}
			if !c.isRunning() {
				if err := c.start(); err != nil {
					return err
				}
			}
		}
		if p.Status.Phase == "Pending" && (c == nil || c.passesProbe()) {
			n.markReady(p, c)
		}
	}
	n.stopAllBut(present)
	return nil
}

// containerOf returns nil for a pod that has no program.
func (n *node) containerOf(p pod) *container {
	for _, spec := range p.Spec.Containers {
		program := filepath.Join(n.images, spec.imageName())
		if _, err := os.Stat(program); n.images == "" || err != nil || n.containers[p.Metadata.UID] != nil {
			continue
		}
		root := filepath.Join(n.dir, string(p.Metadata.UID))
		args, env := p.commandLine(spec)
		n.containers[p.Metadata.UID] = &container{pod: p, spec: spec, log: filepath.Join(n.dir, p.Metadata.Name+".log"), sandbox: sandbox{
			Program: program, Root: root, Args: args, Env: env, APISocket: filepath.Join(n.dir, "api"), Socket: root + ".socket",
		}}
	}
	return n.containers[p.Metadata.UID]
}

func (n *node) markReady(p pod, c *container) {
	if c != nil {
		n.ready.Store(p.Metadata.UID, c)
	}
	status := fmt.Sprintf(`{apiVersion: v1, kind: Pod, status: {phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: %q}]}}`, time.Now().Format(time.RFC3339))
	_ = n.api.call(http.MethodPatch, p.url("pods", p.Metadata.Name)+"/status?fieldManager=node&force=true", status, &pod{}) // it stays pending until the next try
}

func (n *node) stopAllBut(present map[types.UID]bool) {
	for uid, c := range n.containers {
		if present[uid] {
			continue
		}
		n.ready.Delete(uid)
		if delete(n.containers, uid); c.stop != nil {
			c.stop()
		}
	}
}

type serviceList struct {
	Items []struct {
		Metadata struct{ Namespace string }
		Spec     struct {
			ClusterIP string
			Selector  labels.Set
			Ports     []struct {
				Port       int
				TargetPort intstr.IntOrString
			}
		}
	}
}

// dialService connects to a ready container behind the Service that has an address.
func (n *node) dialService(address string) (net.Conn, error) {
	var services serviceList
	err := n.api.call(http.MethodGet, "/api/v1/services", "", &services)
	for _, service := range services.Items {
		for _, port := range service.Spec.Ports {
			if net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(port.Port)) != address {
				continue
			}
			for _, value := range n.ready.Range {
				c := value.(*container)
				if c.pod.Metadata.Namespace == service.Metadata.Namespace && service.Spec.Selector.AsSelector().Matches(labels.Set(c.pod.Metadata.Labels)) {
					return c.dial(port.TargetPort)
				}
			}
		}
	}
	return nil, cmp.Or(err, errors.New("no pod is ready behind "+address))
}
