package stack

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// container is a pod's program on the stand-in node.
type container struct {
	pod  pod
	spec containerSpec
	sandbox
	log string
	// stop is nil before the first start, and ended is closed when the program has ended.
	stop  func()
	ended chan struct{}
}

// mount writes the pod's volumes, and fails while one that is required is missing.
func (c *container) mount(api *API) error {
	files := map[string][]byte{}
	for _, mount := range c.spec.VolumeMounts {
		content, err := c.pod.content(api, mount.Name)
		if mount.SubPath != "" {
			files[mount.MountPath] = content[mount.SubPath]
		} else if err = errors.Join(err, os.MkdirAll(c.Root+mount.MountPath, 0o700)); err == nil {
			for key, data := range content {
				files[filepath.Join(mount.MountPath, key)] = data
			}
		}
		if err != nil {
			return err
		}
	}
	return c.write(files)
}

func (p pod) content(api *API, volumeName string) (map[string][]byte, error) {
	var secret struct{ Data map[string][]byte }
	for _, v := range p.Spec.Volumes {
		var err error
		switch {
		case v.Name != volumeName:
		case v.Secret != nil:
			if err = api.call(http.MethodGet, p.url("secrets", v.Secret.SecretName), "", &secret); err != nil && !v.Secret.Optional {
				return nil, err
			}
		case v.ConfigMap != nil:
			var config struct{ Data map[string]string }
			if err = api.call(http.MethodGet, p.url("configmaps", v.ConfigMap.Name), "", &config); err != nil && !v.ConfigMap.Optional {
				return nil, err
			}
			secret.Data = map[string][]byte{}
			for key, text := range config.Data {
				secret.Data[key] = []byte(text)
			}
		}
	}
	return secret.Data, nil
}

// write leaves a file that has not changed alone, since a program may be watching it.
func (c *container) write(files map[string][]byte) error {
	var errs []error
	for name, data := range files {
		if old, err := os.ReadFile(c.Root + name); err != nil || !bytes.Equal(old, data) {
			errs = append(errs, os.MkdirAll(filepath.Dir(c.Root+name), 0o700), os.WriteFile(c.Root+name, data, 0o600))
		}
	}
	return errors.Join(errs...)
}

func (c *container) writeAccount(api *API, authority []byte) error {
	var answer struct{ Status struct{ Token string } }
	request, _ := json.Marshal(map[string]Value{"spec": map[string]int{"expirationSeconds": 3 * 3600}}) // numbers always encode
	if err := api.call(http.MethodPost, c.pod.url("serviceaccounts", c.pod.Spec.ServiceAccountName)+"/token", string(request), &answer); err != nil {
		return err
	}
	const folder = "/var/run/secrets/kubernetes.io/serviceaccount/"
	return errors.Join(os.MkdirAll(c.Root+"/tmp", 0o700),
		c.write(map[string][]byte{folder + "token": []byte(answer.Status.Token), folder + "ca.crt": authority, folder + "namespace": []byte(c.pod.Metadata.Namespace)}))
}

func (c *container) isRunning() bool {
	select {
	case <-c.ended:
		return false
	default:
		return c.stop != nil
	}
}

func (c *container) start() error {
	log, err := os.OpenFile(c.log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	cmd := c.command()
	cmd.Stdout, cmd.Stderr = log, log
	if err := errors.Join(cmd.Start(), log.Close()); err != nil {
		return fmt.Errorf("the stand-in node needs user namespaces, or else root: %w", err)
	}
	ended := make(chan struct{})
	go func() { _ = cmd.Wait(); close(ended) }()
	c.ended, c.stop = ended, func() { _ = cmd.Process.Kill(); <-ended }
	return nil
}

func (c *container) dial(port intstr.IntOrString) (net.Conn, error) {
	return dialThrough(c.Socket, fmt.Sprint("127.0.0.1:", c.spec.port(port)))
}

// passesProbe asks the container's own readiness probe, if it has one over HTTP.
func (c *container) passesProbe() bool {
	probe := c.spec.ReadinessProbe.HTTPGet
	if probe == nil {
		return true
	}
	client := http.Client{Timeout: time.Second, Transport: &http.Transport{
		DialContext:       func(context.Context, string, string) (net.Conn, error) { return c.dial(probe.Port) },
		DisableKeepAlives: true,
		TLSClientConfig:   &tls.Config{InsecureSkipVerify: true}, // as a kubelet does
	}}
	response, err := client.Get(strings.ToLower(probe.Scheme) + "://127.0.0.1" + probe.Path)
	return err == nil && response.Body.Close() == nil && response.StatusCode < http.StatusBadRequest
}
