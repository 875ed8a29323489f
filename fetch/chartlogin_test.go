package fetch

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vendorize/vendorize/internal/support/testkit/chartserver"
)

// useHome gives one test a home folder with these files.
func useHome(t *testing.T, l layout) string {
	t.Helper()
	home := write(t, t.TempDir(), l)
	for _, name := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(name, home)
	}
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	t.Setenv("NETRC", filepath.Join(home, ".netrc"))
	return home
}

const helmRepositories = ".config/helm/repositories.yaml"

func repositoryEntry(url, rest string) string {
	return fmt.Sprintf("repositories:\n- {name: stable, url: '%s/stable/', %s}\n", url, rest)
}

func TestChartLogins(t *testing.T) {
	needUnix(t)
	for _, bearer := range []bool{false, true} {
		s := serveCharts(t, &chartserver.Server{Password: secret, Bearer: bearer})
		s.publish("app", "1.0.0")
		// Each place is tried with the right password, and with a wrong one that the server repeats.
		for _, password := range []string{secret, secret + "-wrong"} {
			repositories := repositoryEntry(s.web.URL, "username: reader, password: "+password)
			auths := fmt.Sprintf(`{"auths":{%q:{"auth":%q}}}`, s.host, base64.StdEncoding.EncodeToString([]byte("reader:"+password)))
			netrc := layout{".netrc": "machine 127.0.0.1 login reader password " + password}
			inURL := strings.NewReplacer("://", "://reader:"+password+"@")
			for i, test := range []struct {
				prefix, variable, value string
				home                    layout
			}{
				{prefix: inURL.Replace(s.helm)},
				{prefix: s.helm, home: netrc},
				{prefix: s.helm, home: layout{helmRepositories: repositories}},
				{s.helm, "HELM_CONFIG_HOME", "h", layout{"h/repositories.yaml": repositories}},
				{s.helm, "HELM_REPOSITORY_CONFIG", "r", layout{"r": repositories}},
				{prefix: inURL.Replace(s.oci)},
				{prefix: s.oci, home: netrc},
				{prefix: s.oci, home: layout{".config/helm/registry/config.json": auths}},
				{prefix: s.oci, home: layout{".docker/config.json": auths}},
				{s.oci, "HELM_REGISTRY_CONFIG", "r", layout{"r": auths}},
				{s.oci, "DOCKER_CONFIG", "d", layout{"d/config.json": auths}},
				{s.oci, "PATH", "bin", layout{
					".docker/config.json":        fmt.Sprintf(`{"credHelpers":{%q:"test"}}`, s.host),
					"bin/docker-credential-test": fmt.Sprintf("#!/bin/sh\necho '{\"Username\":\"reader\",\"Secret\":%q}'", password),
				}},
			} {
				t.Run(fmt.Sprint(bearer, password, i), func(t *testing.T) {
					home := useHome(t, test.home)
					_ = os.Chmod(filepath.Join(home, "bin/docker-credential-test"), 0o700)
					if test.variable != "" {
						t.Setenv(test.variable, filepath.Join(home, test.value))
					}
					source, err := try(t.Context(), new(Client), Request{Address: test.prefix + "app"})
					if password == secret {
						must(t, err)
					} else {
						wantError(t, err, "401 Unauthorized; ")
					}
					id, _ := new(Client).Identify(test.prefix + "app")
					if shown := fmt.Sprint(summary(source), source.Pin, err, id); strings.Contains(shown, secret) {
						t.Errorf("the password is in %s", shown)
					}
				})
			}
		}
		checkAll(t, new(Client), "", []outcome{{address: s.helm + "app", err: "helm repo add"}, {address: s.oci + "app", err: "helm registry login"}})
	}
}

func TestBrokenLoginFilesAreNotQuoted(t *testing.T) {
	private, public := serveCharts(t, &chartserver.Server{Password: secret}), serveCharts(t, &chartserver.Server{Bearer: true})
	public.publish("app", "1.0.0")
	useHome(t, layout{
		helmRepositories:      "repositories: " + secret,
		".docker/config.json": fmt.Sprintf(`{"auths":{%q:{"auth":%q},%q:1}}`, private.host, base64.StdEncoding.EncodeToString([]byte(secret)), public.host),
	})
	for prefix, want := range map[string]string{private.helm: "not a valid list of Helm repositories", private.oci: "Docker's file of logins is not valid"} {
		_, err := try(t.Context(), new(Client), Request{Address: prefix + "app"})
		if wantError(t, err, want); strings.Contains(fmt.Sprint(err), secret[:6]) {
			t.Errorf("the password is in %v", err)
		}
	}
	wantVersion(t, get(t, new(Client), Request{Address: public.oci + "app"}), "1.0.0")
}

func TestPasswordStaysWithItsRepository(t *testing.T) {
	var sent atomic.Bool
	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) {
		sent.Store(r.Header.Get("Authorization") != "")
		_, _ = io.WriteString(w, packageOf(t, "app", smallChart("app", "1.0.0")))
	})
	redirect := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere.URL, http.StatusFound) })
	s := serveCharts(t, &chartserver.Server{Password: secret})
	for _, test := range []struct {
		url           string
		passAll, want bool
	}{{elsewhere.URL, false, false}, {elsewhere.URL, true, true}, {redirect.URL, true, false}} {
		s.Put("/stable/index.yaml", "entries: {app: [{version: 1.0.0, urls: ['"+test.url+"']}]}")
		useHome(t, layout{helmRepositories: repositoryEntry(s.web.URL, fmt.Sprintf("username: reader, password: %s, pass_credentials_all: %t", secret, test.passAll))})
		if get(t, new(Client), Request{Address: s.helm + "app"}); sent.Load() != test.want {
			t.Errorf("%+v: the other server got the password: %t", test, sent.Load())
		}
	}
}

func TestRepositoryCertificates(t *testing.T) {
	s := serveCharts(t, new(chartserver.Server))
	s.publish("app", "1.0.0")
	secure := httptest.NewUnstartedServer(s)
	secure.TLS, secure.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequireAnyClientCert}, log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	key, err := x509.MarshalPKCS8PrivateKey(secure.TLS.Certificates[0].PrivateKey)
	must(t, err)
	t.Chdir(write(t, t.TempDir(), layout{
		"cert": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})),
		"key":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	}))
	for settings, problem := range map[string]string{
		"caFile: cert, certFile: cert, keyFile: key": "", "insecure_skip_tls_verify: true, certFile: cert, keyFile: key": "",
		"certFile: cert, keyFile: key": "certificate", "caFile: key": "holds no certificate", "certFile: none": "the certFile and keyFile",
	} {
		useHome(t, layout{helmRepositories: repositoryEntry(secure.URL, settings)})
		if _, err := try(t.Context(), new(Client), Request{Address: "helm::" + secure.URL + "/stable/app"}); problem == "" {
			must(t, err)
		} else {
			wantError(t, err, problem)
		}
	}
}
