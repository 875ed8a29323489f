package stack

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"
)

// API talks to a cluster's server directly, for tests with too many requests for kubectl.
type API struct {
	t             testing.TB
	client        *http.Client
	server, token string
}

// API returns a client of the cluster.
func (c *Cluster) API() *API {
	var config struct {
		Clusters []struct{ Cluster struct{ Server string } }
		Users    []struct{ User struct{ Token string } }
	}
	data, err := yaml.ToJSON([]byte(ReadFile(c.t, c.Kubeconfig)))
	if err = cmp.Or(err, json.Unmarshal(data, &config)); err != nil {
		c.t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(ReadFile(c.t, c.path("apiserver.crt"))))
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}}}
	return &API{c.t, client, config.Clusters[0].Cluster.Server, config.Users[0].User.Token}
}

// Answer is the server's answer to a request.
type Answer struct {
	Code int
	Body []byte
}

// OK reports whether the server did as it was asked.
func (a Answer) OK() bool { return a.Code < http.StatusMultipleChoices }

// Do sends a request. A PATCH is a server-side apply.
func (a *API) Do(method, url, body string) Answer {
	a.t.Helper()
	answer, err := a.try(method, url, body)
	if err != nil {
		a.t.Fatal(err)
	}
	return answer
}

func (a *API) try(method, url, body string) (Answer, error) {
	request, err := http.NewRequestWithContext(a.t.Context(), method, a.server+url, strings.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	request.Header.Set("Authorization", "Bearer "+a.token)
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	response, err := a.client.Do(request)
	if err != nil {
		return Answer{}, err
	}
	data, err := io.ReadAll(response.Body)
	return Answer{response.StatusCode, data}, cmp.Or(err, response.Body.Close())
}

// call decodes the answer into a pointer, and fails no test.
func (a *API) call(method, url, body string, into Value) error {
	answer, err := a.try(method, url, body)
	if err == nil && !answer.OK() {
		err = fmt.Errorf("%.500s", answer.Body)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(answer.Body, into)
}

func get[T any](a *API, url string) (value T) {
	a.t.Helper()
	if err := a.call(http.MethodGet, url, "", &value); err != nil {
		a.t.Fatalf("%s: %v", url, err)
	}
	return value
}

// Kind is one version of a kind.
type Kind struct{ APIVersion, Kind string }

// Resource is what discovery says of a kind.
type Resource struct {
	Name, Kind string
	Namespaced bool
	Verbs      []string
	// Root is the path of its API, such as /apis/apps/v1.
	Root string
}

// URL returns the path of an object, which is in the default namespace if it needs one.
func (r Resource) URL(name string) string {
	if r.Namespaced {
		return path.Join(r.Root, "namespaces/default", r.Name, name)
	}
	return path.Join(r.Root, r.Name, name)
}

// Resources returns all that the server serves.
func (a *API) Resources() map[Kind]Resource {
	a.t.Helper()
	resources := map[Kind]Resource{}
	for _, root := range get[struct{ Paths []string }](a, "/").Paths {
		if root != "/api/v1" && (!strings.HasPrefix(root, "/apis/") || strings.Count(root, "/") != 3) {
			continue
		}
		list := get[struct {
			GroupVersion string
			Resources    []Resource
		}](a, root)
		for _, r := range list.Resources {
			if r.Root = root; !strings.Contains(r.Name, "/") {
				resources[Kind{list.GroupVersion, r.Kind}] = r
			}
		}
	}
	return resources
}

// Schema is as much of OpenAPI as it takes to make up a value.
type Schema struct {
	Ref                         string `json:"$ref"`
	AllOf                       []*Schema
	Type, Format                string
	Enum                        []Value
	Required                    []string
	Properties                  map[string]*Schema
	Items, AdditionalProperties *Schema
	Kinds                       []struct{ Kind string } `json:"x-kubernetes-group-version-kind"`
}

// Schemas returns the named schemas of a resource's API.
func (a *API) Schemas(r Resource) map[string]*Schema {
	a.t.Helper()
	return get[struct {
		Components struct{ Schemas map[string]*Schema }
	}](a, "/openapi/v3"+r.Root).Components.Schemas
}
