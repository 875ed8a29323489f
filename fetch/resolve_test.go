package fetch

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/fetch/internal/address"
)

const secret = "hunter22"

var identities = []struct{ address, id string }{
	{"https://example.com/a.yaml#top", "https://example.com/a.yaml"},
	{"https://me:hunter22@example.com/a.yaml?token=hunter22&version=2", "https://example.com/a.yaml?version=2"},
	{"https://example.com/a%2Fb/c d.yaml", "https://example.com/a%2Fb/c%20d.yaml"},
	{"https://example.com/a.yaml?v=1", "https://example.com/a.yaml?v=sha256-6b86b273ff34"},
	{"https://example.com/a.yaml?v=2", "https://example.com/a.yaml?v=sha256-d4735e3a265e"},
	{"https://example.com/a?X-Amz-Date=1&X-Amz-Signature=x&Expires=2", "https://example.com/a"},
	{"https://example.com/a?sv=1&se=2&sig=x", "https://example.com/a"},
	{"https://example.com/a?checksum=file:https://me:hunter22@example.com/SUMS", "https://example.com/a"},
	{"https://example.com/a.zip//d/?archive=zip&checksum=md5:00", "https://example.com/a.zip//d?archive=zip&checksum=md5:00"},
	{"https://hunter22@example.com/r.git//d", "git::https://example.com/r.git//d"},
	{"git@example.com:o/r.git//d?ref=a/b&sshkey=aGk=", "git::ssh://git@example.com/o/r.git//d?ref=a/b"},
	{"git::deploy@example.com:o/r", "git::ssh://deploy@example.com/o/r"},
	{"git::file:///srv/r?ref=v1", "git::file:///srv/r?ref=v1"},
	{"github.com/o/r", "git::https://github.com/o/r.git"},
	{"https://github.com/o/r/", "git::https://github.com/o/r.git"},
	{"github.com/o/r/crd", "git::https://github.com/o/r.git//crd"},
	{"github.com/o/r//crd?ref=release/1.0", "git::https://github.com/o/r.git//crd?ref=release/1.0"},
	{"github.com/o/r//tree/x", "git::https://github.com/o/r.git//tree/x"},
	{"https://github.com/o/r/config/crd?ref=v1", "git::https://github.com/o/r.git//config/crd?ref=v1"},
	{"https://github.com/o/r.git/config", "git::https://github.com/o/r.git//config"},
	{"github.com:o/r/config?version=v1", "git::https://github.com/o/r.git//config?version=v1"},
	{"git@github.com:o/r/config?ref=v1", "git::ssh://git@github.com/o/r//config?ref=v1"},
	{"ssh://git@example.com/o/r.git/config", "git::ssh://git@example.com/o/r.git//config"},
	{"https://gitlab.com/o/r/config?ref=v1", "git::https://gitlab.com/o/r//config?ref=v1"},
	{"https://gitlab.com/o/g/r//config?ref=v1", "git::https://gitlab.com/o/g/r//config?ref=v1"},
	{"https://example.com/o/p/_git/r/config?ref=v1", "git::https://example.com/o/p/_git/r//config?ref=v1"},
	{"https://gitlab.com/api/v4/projects/1/repository/files/a/raw?ref=v1", "https://gitlab.com/api/v4/projects/1/repository/files/a/raw?ref=v1"},
	{"https://github.com/o/r/files/1/a.yaml", "https://github.com/o/r/files/1/a.yaml"},
	{"gitlab.com/o/r//crd", "git::https://gitlab.com/o/r.git//crd"},
	{"https://github.com/o/r/blob/release/1.0/a.yaml?plain=1#L4", "https://raw.githubusercontent.com/o/r/release/1.0/a.yaml"},
	{"github.com/o/r/raw/refs/heads/main/a.yaml", "https://raw.githubusercontent.com/o/r/refs/heads/main/a.yaml"},
	{"https://www.github.com/o/r/tree/v1/a%20b/", "https://github.com/o/r/tree/v1/a%20b"},
	{"github.com/o/r/releases/download/v1/a.yaml", "https://github.com/o/r/releases/download/v1/a.yaml"},
	{"github.com/o/r/releases/latest/download/a.yaml", "https://github.com/o/r/releases/latest/download/a.yaml"},
	{"github.com/o/r/archive/v1.tar.gz//*/crd", "https://github.com/o/r/archive/v1.tar.gz//*/crd"},
	{"b.s3.amazonaws.com/k?aws_access_key_id=x&version=3", "s3::https://s3.amazonaws.com/b/k?version=3"},
	{"b.s3.eu-west-1.amazonaws.com/crds/", "s3::https://s3.eu-west-1.amazonaws.com/b/crds/"},
	{"www.googleapis.com/storage/v1/b/a.yaml#17", "gcs::https://www.googleapis.com/storage/v1/b/a.yaml#17"},
	{"helm::https://me:hunter22@example.com/r/app?version=>=1.0 <2&token=hunter22", "helm::https://example.com/r/app?version=>=1.0 <2"},
	{"helm::oci://me:hunter22@example.com/r/app:^1.2//crds", "oci://example.com/r/app:^1.2//crds"},
	{"hg::https://me:hunter22@example.com/r", "invalid::hg::https://REDACTED@example.com/r"},
}

func TestIdentify(t *testing.T) {
	c := &Client{Dir: write(t, t.TempDir(), layout{"github.com/local/r/a.yaml": ""})}
	for _, test := range identities {
		if id, remote := c.Identify(test.address); id != test.id || !remote {
			t.Errorf("Identify(%s) = %s, %t; want %s", test.address, id, remote, test.id)
		}
	}
	for _, local := range []string{"-", "a.yaml", "../d/", `C:\d\a.yaml`, "a.zip//d", "file:///d/a.yaml", "github.com/local/r", "v@2/a.yaml"} {
		if id, remote := c.Identify(local); id != local || remote {
			t.Errorf("Identify(%s) = %s, %t", local, id, remote)
		}
	}
}

func TestBadAddresses(t *testing.T) {
	checkAll(t, &Client{Offline: true}, "", []outcome{
		{address: "s3://bucket/key", err: "write an S3 URL as"},
		{address: "gs://bucket/key", err: "write a GCS URL as"},
		{address: "https://github.com/o/r#v1", err: "not after #"},
		{address: "https://github.com/o/r/config#v1", err: "not after #"},
		{address: "https://github.com/o/r/config?ref=", err: "?ref= is empty"},
		{address: "https://github.com/o/r/tree/main/d?ref=v1", err: "takes no ?ref="},
		{address: "https://example.com/a.yaml?checksum=", err: "?checksum= is empty"},
		{address: "ftp://example.com/a", err: "unsupported"},
		{address: "git::ext::true", err: "a URL must follow"},
		{address: "git::ssh://-option/r", err: "no valid host"},
		{address: "github.com/owner", err: "incomplete short form"},
		{address: "file://relative/a.yaml", err: "absolute path"},
		{address: "https://example.com/a?archive=rar", err: "unknown archive format"},
	})
}

func TestCredentialsStayOutOfMessages(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/ok.yaml":
			_, _ = io.WriteString(w, "a")
		case "/drop":
			panic(http.ErrAbortHandler)
		case "/redirect":
			w.Header().Set("Location", "http://bad host/?sig=hunter22-other")
			w.WriteHeader(http.StatusFound)
		default:
			w.WriteHeader(http.StatusForbidden)
			_, _ = fmt.Fprintf(w, "<Error><Code>Denied</Code><Message>%s</Message></Error>", secret)
		}
	})
	host := strings.TrimPrefix(s.URL, "http://")
	for _, form := range []string{
		"http://me:hunter22@%s/ok.yaml?custom=hunter22&hunter22",
		"http://hunter22@%s/denied", "http://%s/drop?sig=hunter22", "http://%s/redirect",
		"http://me:hunter22/x@%s/a", "http://me:x?hunter22@%s/a", "http://me:x#hunter22@%s/a",
		"http://%s/ok.yaml?checksum=file:http://me:hunter22@%[1]s/ok.yaml?sig=hunter22",
		"git::http://me:hunter22@%s/r", "git::http://hunter22@%s/r", "git::me:hunter22@%s/r",
		"s3::http://%s/bucket/d/?aws_access_key_id=AKIDTEST&aws_access_key_secret=hunter22",
		"me:hunter22@%s/a.yaml", "%s/a.yaml?token=hunter22",
	} {
		c, raw := &Client{}, fmt.Sprintf(form, host)
		source, err := try(t.Context(), c, Request{Address: raw})
		id, _ := c.Identify(raw)
		if shown := fmt.Sprint(summary(source), " ", err, " ", id); strings.Contains(shown, secret) {
			t.Errorf("%s leaks: %s", form, shown)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	for _, test := range identities {
		f.Add(test.address)
	}
	for _, odd := range []string{
		"https://h/a.zip/?archive=zip", "git::https://h/r///a b/%2F", "https://h/a.zip//%2e%2e/b", "https://h//a.git",
		"https://github.com/o/r/tree/main/..", "https://github.com/o/r//a//b", "https://github.com/o/r/blob/main/a.git//b",
		"https://github.com/o/r/tree/a/b/../%3F", "http::https://github.com/o/r", "HTTPS://H/a?&=&==&a==", "https://h/a?archive=%7Aip;x",
		"file:///a.zip//b?x=y", "file::a?b", "a:b@c?d@e", "git@h:", "git@h://a", "s3::https://h//", "git::ssh://a:b@h/r",
		"https://h/a.zip?archive=false&archive=zip", "https://h/a.zip/%2Fb", "a?x=://", "invalid::a:b@c", "https://h/a?ref=a:b@c",
	} {
		f.Add(odd)
	}
	c := &Client{Dir: f.TempDir(), Offline: true}
	f.Fuzz(func(t *testing.T, raw string) {
		id, remote := c.Identify(raw)
		if again, stillRemote := c.Identify(id); again != id || stillRemote != remote {
			t.Errorf("%q identifies as %q, and that as %q", raw, id, again)
		}

		// A credential that raw cannot already hold is planted wherever one may go.
		planted := fmt.Sprintf("planted%x", strings.TrimPrefix(digestOf(raw), digestPrefix)[:8])
		location, _, _ := strings.Cut(raw, "#")
		variants := []string{location + "?token=" + planted}
		if strings.Contains(location, "?") {
			variants[0] = location + "&other=" + planted
		}
		if scheme, rest, ok := strings.Cut(raw, "://"); ok {
			if u, err := url.Parse(scheme[strings.LastIndex(scheme, ":")+1:] + "://"); err == nil && u.Scheme != "" && !strings.ContainsAny(scheme, "?#/") {
				variants = append(variants, scheme+"://me:"+planted+"@"+rest)
			}
		}
		for _, variant := range variants {
			shown, _ := c.Identify(variant)
			if a, err := address.Parse(variant); err != nil {
				shown += " " + address.Hide(variant) + " " + err.Error()
			} else if a.Kind != address.Local {
				shown += " " + a.Inside("a.yaml")
			}
			if strings.Contains(shown, planted) {
				t.Errorf("%q leaks: %s", variant, shown)
			}
		}
	})
}
