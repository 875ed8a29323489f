package fetch

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

const s3Credentials = "aws_access_key_id=AKIDTEST&aws_access_key_secret=hunter22+/x"

func TestDashStyle(t *testing.T) {
	for given, want := range map[string]string{
		"https://s3.eu-west-1.amazonaws.com/b/k": "https://s3-eu-west-1.amazonaws.com/b/k",
		"https://b.s3.amazonaws.com/k":           "https://s3.amazonaws.com/b/k",
		"https://b.s3.eu-west-1.amazonaws.com/k": "https://b.s3.eu-west-1.amazonaws.com/k",
		"https://s3.example.com/b/k":             "https://s3.example.com/b/k",
	} {
		u, err := url.Parse(given)
		must(t, err)
		if got := dashStyle(*u); got.String() != want {
			t.Errorf("%s became %s", given, &got)
		}
	}
}

func TestS3(t *testing.T) {
	objects := layout{
		"a.yaml": "a", "plain": "p", "crds/b.yaml": "b", "crds/deep/c.yaml": "c", "crds-old/d.yaml": "d",
		"r.zip": zipOf(t, layout{"top/e.yaml": "e"}), "large/a.yaml": strings.Repeat("x", 2000), "up/../../a.yaml": "a",
	}
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		content, found := objects[strings.TrimPrefix(r.URL.Path, "/bucket/")]
		switch {
		case !strings.Contains(r.Header.Get("Authorization"), "AKIDTEST"):
			w.WriteHeader(http.StatusForbidden)
		case r.URL.Query().Has("list-type"):
			_, _ = io.WriteString(w, "<ListBucketResult>")
			for _, key := range objects.names() {
				if strings.HasPrefix(key, r.URL.Query().Get("prefix")) {
					_, _ = fmt.Fprintf(w, "<Contents><Key>%s</Key></Contents>", key)
				}
			}
			_, _ = io.WriteString(w, "</ListBucketResult>")
		case found:
			_, _ = io.WriteString(w, content)
		default:
			w.WriteHeader(http.StatusNotFound)
			_, _ = io.WriteString(w, "<Error><Code>NoSuchKey</Code></Error>")
		}
	})
	const given, shown = "?" + s3Credentials, "?aws_access_key_id=REDACTED&aws_access_key_secret=REDACTED"
	checkAll(t, &Client{MaxBytes: 1000}, "s3::"+s.URL+"/bucket/", []outcome{
		{address: "a.yaml" + given, files: "a.yaml" + shown + "=a"},
		{address: "plain" + given, files: "plain" + shown + "=p"},
		{address: "crds" + given, files: "crds//b.yaml" + shown + "~b crds//deep/c.yaml" + shown + "~c"},
		{address: "crds/deep/" + given, files: "crds/deep//c.yaml" + shown + "~c"},
		{address: "r.zip//top" + given, files: "r.zip//top/e.yaml" + shown + "~e"},
		{address: fmt.Sprintf("a.yaml%s&checksum=%x", given, sha256.Sum256(nil)), err: "checksum mismatch"},
		{address: "absent.yaml" + given, err: "NoSuchKey"},
		{address: "absent/" + given, err: "no .yaml"},
		{address: "large" + given, err: "--max-size"},
		{address: "up" + given, err: "path traversal"},
	})
}
