package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"

	"github.com/bgentry/go-netrc/netrc"
)

var errNetrc = errors.New("cannot parse the netrc file")

// netrcTransport looks up each request's own host, so that a redirect never
// carries one host's login to another.
type netrcTransport struct {
	next http.RoundTripper
}

func (t netrcTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Header.Get("Authorization") == "" {
		machine, err := netrcLogin(request)
		if err != nil {
			return nil, err
		}
		if machine != nil {
			request = request.Clone(request.Context())
			request.SetBasicAuth(machine.Login, machine.Password)
		}
	}
	return t.next.RoundTrip(request)
}

func netrcLogin(request *http.Request) (*netrc.Machine, error) {
	name := netrcPath()
	logins, err := netrc.ParseFile(name)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, nil
	} else if err != nil {
		// The parser's message quotes the file, passwords and all.
		return nil, fmt.Errorf("%w %s", errNetrc, name)
	}
	machine := logins.FindMachine(request.URL.Host)
	if machine == nil || machine.IsDefault() {
		machine = logins.FindMachine(request.URL.Hostname())
	}
	redirected := request.Response != nil
	if machine != nil && machine.IsDefault() && (request.URL.Scheme != "https" || redirected) {
		return nil, nil
	}
	return machine, nil
}

func netrcPath() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return os.Getenv("NETRC")
	}
	name := ".netrc"
	if runtime.GOOS == "windows" {
		name = "_netrc"
	}
	return cmp.Or(os.Getenv("NETRC"), filepath.Join(home, name))
}
