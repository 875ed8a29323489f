package stack

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// Context is the name of the only context in a cluster's kubeconfig, which is not its current one.
const Context = "e2e"

// Cluster is a fresh control plane with no nodes, whose programs end with the test.
type Cluster struct {
	Kubeconfig string
	t          testing.TB
	dir        string
}

// NewCluster starts a cluster with all of the default controllers, and waits until its API server is ready.
func NewCluster(t testing.TB, serverFlags ...string) *Cluster {
	t.Helper()
	c := NewClusterWithoutControllers(t, serverFlags...)
	c.startControllers()
	return c
}

// withoutWebhooks is needed wherever a vendor's webhook may be installed, since no pod runs that could answer it.
const withoutWebhooks = "--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook"

// NewClusterWithWebhooks is for a test that serves every webhook that it installs.
func NewClusterWithWebhooks(t testing.TB) *Cluster {
	t.Helper()
	c := startServer(t, Tool("kube-apiserver"), nil)
	c.startControllers()
	return c
}

// NewClusterWithoutControllers is for a test that installs nothing.
func NewClusterWithoutControllers(t testing.TB, serverFlags ...string) *Cluster {
	t.Helper()
	return startServer(t, Tool("kube-apiserver"), append(serverFlags, withoutWebhooks))
}

// NewOldestClusterWithoutControllers runs the oldest API server whose defaults vendorize writes.
func NewOldestClusterWithoutControllers(t testing.TB, serverFlags ...string) *Cluster {
	t.Helper()
	installed := os.Getenv("VENDORIZE_OLDEST_STACK")
	if installed == "" {
		t.Fatal("the oldest kube-apiserver is missing: run this through `make e2e`, which installs it")
	}
	return startServer(t, filepath.Join(installed, "bin", "kube-apiserver"), append(serverFlags, withoutWebhooks))
}

func startServer(t testing.TB, program string, serverFlags []string) *Cluster {
	t.Helper()
	c := &Cluster{t: t, dir: t.TempDir()}
	client, peer, port := "http://127.0.0.1:"+freePort(t), "http://127.0.0.1:"+freePort(t), freePort(t)
	// On a busy disk, waiting for each write makes requests time out.
	c.start(Tool("etcd"), "--unsafe-no-fsync", progressFlag, "--data-dir", c.path("etcd"), "--listen-client-urls", client, "--advertise-client-urls", client,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	token, key := rand.Text(), WriteFile(t, c.path("key.pem"), signingKey(t))
	c.start(program, append([]string{"--etcd-servers", client, "--cert-dir", c.dir, "--secure-port", port,
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--service-cluster-ip-range", "127.100.0.0/16",
		"--endpoint-reconciler-type", "none", "--enable-aggregator-routing", "--allow-privileged", "--authorization-mode", "RBAC",
		"--token-auth-file", WriteFile(t, c.path("tokens"), token+",admin,admin,system:masters\n"),
		"--service-account-key-file", key, "--service-account-signing-key-file", key, "--service-account-issuer", "https://127.0.0.1"}, serverFlags...)...)
	c.Kubeconfig = WriteFile(t, c.path("kubeconfig"), fmt.Sprintf(`apiVersion: v1
kind: Config
clusters: [{name: e2e, cluster: {server: "https://127.0.0.1:%s", certificate-authority: %q}}]
users: [{name: admin, user: {token: %s}}]
contexts: [{name: %s, context: {cluster: e2e, user: admin}}]
`, port, c.path("apiserver.crt"), token, Context))
	c.Eventually("the API server to be ready", func() bool {
		return c.Kubectl("get", "--raw", "/readyz").Try(t).Status == 0 && c.Kubectl("get", "namespace", "default", "kube-system").Try(t).Status == 0
	})
	return c
}

// For returns the same cluster for a subtest, to which its failures then go.
func (c *Cluster) For(t testing.TB) *Cluster {
	return &Cluster{Kubeconfig: c.Kubeconfig, t: t, dir: c.dir}
}

// CurrentKubeconfig returns a kubeconfig for programs that are not told a context.
func (c *Cluster) CurrentKubeconfig() string {
	return WriteFile(c.t, c.path("current"), ReadFile(c.t, c.Kubeconfig)+"current-context: "+Context+"\n")
}

// Helm returns a command of Helm for the cluster.
func (c *Cluster) Helm(args ...string) Command {
	return Command{Name: "helm", Args: append(args, "--kubeconfig", c.Kubeconfig, "--kube-context", Context)}
}

// Eventually waits for a condition, and shows the API server's log if it never holds.
func (c *Cluster) Eventually(what string, holds func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(500 * time.Millisecond) {
		if time.Now().After(deadline) {
			log := ReadFile(c.t, c.path("kube-apiserver.log"))
			c.t.Fatalf("gave up waiting for %s\n%s", what, log[max(0, len(log)-3000):])
		}
	}
}

func (c *Cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c *Cluster) start(program string, args ...string) {
	log, err := os.Create(c.path(filepath.Base(program) + ".log"))
	if err != nil {
		c.t.Fatal(err)
	}
	cmd := exec.CommandContext(c.t.Context(), program, args...)
	cmd.Stdout, cmd.Stderr, cmd.Env = log, log, []string{"HOME=" + c.dir}
	if err := cmd.Start(); err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() { _, _ = cmd.Wait(), log.Close() }) // the test's context has killed it by now
}

// portsGiven keeps two clusters that start at once from getting the same port.
var portsGiven sync.Map

func freePort(t testing.TB) string {
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		if _, given := portsGiven.LoadOrStore(port, true); listener.Close() == nil && !given {
			return port
		}
	}
}

func signingKey(t testing.TB) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	der, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}))
}

// progressFlag stands in for the progress requests of a newer etcd. Without it the server
// drops a new watch of a kind that nothing writes, and kubectl_manifest then waits for ever.
const progressFlag = "--experimental-watch-progress-notify-interval=1s"
