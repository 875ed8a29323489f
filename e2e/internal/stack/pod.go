package stack

import (
	"path"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// pod is as much of one as the stand-in node reads.
type pod struct {
	Metadata metav1.ObjectMeta
	Spec     struct {
		ServiceAccountName string
		Containers         []containerSpec
		Volumes            []volume
	}
	Status struct{ Phase string }
}

type containerSpec struct {
	Image         string
	Command, Args []string
	Env           []struct {
		Name, Value string
		ValueFrom   struct{ FieldRef struct{ FieldPath string } }
	}
	Ports []struct {
		Name          string
		ContainerPort int
	}
	VolumeMounts   []struct{ Name, MountPath, SubPath string }
	ReadinessProbe struct {
		HTTPGet *struct {
			Path, Scheme string
			Port         intstr.IntOrString
		}
	}
}

type volume struct {
	Name   string
	Secret *struct {
		SecretName string
		Optional   bool
	}
	ConfigMap *struct {
		Name     string
		Optional bool
	}
}

func (p pod) url(resource, name string) string {
	return path.Join("/api/v1/namespaces", p.Metadata.Namespace, resource, name)
}

// imageName leaves out the registry and the tag.
func (c containerSpec) imageName() string {
	name, _, _ := strings.Cut(path.Base(c.Image), ":")
	return name
}

// port returns the number of a port that may be named.
func (c containerSpec) port(port intstr.IntOrString) int {
	for _, own := range c.Ports {
		if port.Type == intstr.String && own.Name == port.StrVal {
			return own.ContainerPort
		}
	}
	return port.IntValue()
}

// commandLine returns a container's arguments and environment, with the references to variables expanded.
func (p pod) commandLine(c containerSpec) (args, env []string) {
	fields := map[string]string{"metadata.name": p.Metadata.Name, "metadata.namespace": p.Metadata.Namespace, "status.podIP": "127.0.0.1"}
	host, port, _ := strings.Cut(apiAddress, ":")
	env = []string{"KUBERNETES_SERVICE_HOST=" + host, "KUBERNETES_SERVICE_PORT=" + port, "HOME=/tmp"}
	var references []string
	for _, variable := range c.Env {
		value := variable.Value + fields[variable.ValueFrom.FieldRef.FieldPath]
		env, references = append(env, variable.Name+"="+value), append(references, "$("+variable.Name+")", value)
	}
	for _, arg := range append(c.Command[min(1, len(c.Command)):], c.Args...) {
		args = append(args, strings.NewReplacer(references...).Replace(arg))
	}
	return args, env
}
