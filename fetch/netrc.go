package fetch

import (
	"cmp"
	"net/http"
	"os"
	"path/filepath"
	"runtime"

	"github.com/vendorize/vendorize/fetch/internal/netrc"
)

// netrcTransport looks up each request's own host, so that a redirect never
// carries one host's login to another.
type netrcTransport struct {
	next http.RoundTripper
	// vendored is set if a kustomization chose the host, and not the user.
	vendored bool
}

func (t netrcTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	user, password, _ := request.BasicAuth()
	if password != "" {
		return t.next.RoundTrip(request)
	}
	machines := []string{request.URL.Host, request.URL.Hostname()}
	if redirected := request.Response != nil; request.URL.Scheme == "https" && !redirected && !t.vendored {
		machines = append(machines, "")
	}
	logins := readNetrc(netrcPath())
	for _, machine := range machines {
		if entry, found := logins.Find(machine, user); found && request.URL.Hostname() != "" {
			request = request.Clone(request.Context())
			request.SetBasicAuth(entry.Login, entry.Password)
			break
		}
	}
	return t.next.RoundTrip(request)
}

func readNetrc(name string) netrc.File {
	data, _ := os.ReadFile(name) // A file that cannot be read has no logins.
	return netrc.Parse(string(data))
}

// hideDefaultLogin returns the variables that give git a home folder like the user's, but
// with no default login. git always has curl read the netrc file there, and no setting stops it.
func hideDefaultLogin(work *workspace) ([]string, error) {
	userHome, _ := os.UserHomeDir() // Without one, only $NETRC can name a file.
	home := cmp.Or(os.Getenv("HOME"), userHome)
	var logins netrc.File
	for _, name := range []string{os.Getenv("NETRC"), filepath.Join(home, ".netrc"), filepath.Join(home, "_netrc")} {
		logins = append(logins, readNetrc(name)...)
	}
	if _, found := logins.Find("", ""); !found {
		return nil, nil
	}
	standIn, err := work.newFolder()
	if err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		if name := entry.Name(); name != ".netrc" && name != "_netrc" {
			// Where links are not allowed, git goes without the user's settings.
			_ = os.Symlink(filepath.Join(home, name), filepath.Join(standIn, name))
		}
	}
	file := filepath.Join(standIn, ".netrc")
	return []string{"HOME=" + standIn, "NETRC=" + file}, os.WriteFile(file, []byte(logins.WithoutDefault()), 0o600)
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
