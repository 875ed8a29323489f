package fetch

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/vendorize/vendorize/fetch/internal/limit"
)

func TestArchives(t *testing.T) {
	release := layout{"app-1.0/crds/a.yaml": "a", "app-1.0/crds/b.yaml": linkTo + "../b.txt", "app-1.0/b.txt": "b", "./c.json": "c"}
	plain := tarOf(t, release)
	compress := func(open func(io.Writer) (io.WriteCloser, error)) string {
		var buffer bytes.Buffer
		w, err := open(&buffer)
		must(t, err)
		_, err = io.WriteString(w, plain)
		must(t, err)
		must(t, w.Close())
		return buffer.String()
	}
	var hardLinked bytes.Buffer
	hardLinked.WriteString(tarOf(t, layout{"a.yaml": "a"})[:1024])
	w := tar.NewWriter(&hardLinked)
	must(t, w.WriteHeader(&tar.Header{Name: "b.yaml", Typeflag: tar.TypeLink, Linkname: "a.yaml"}))
	must(t, w.Close())
	whole, large := gzipOf(t, plain), strings.Repeat("x", 50_000)

	s := serveFiles(t, layout{
		"r.tar": plain, "r.tar.gz": whole, "r.zip": zipOf(t, release), "download": whole,
		"r.txz":     compress(func(w io.Writer) (io.WriteCloser, error) { return xz.NewWriter(w) }),
		"r.tar.zst": compress(func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) }),
		"hard.tar":  hardLinked.String(), "one.yaml.gz": gzipOf(t, "1"), "cut.tgz": whole[:len(whole)-4],
		"windows.zip": zipOf(t, layout{`d\a.yaml`: "a"}), "page.zip": "<html>", "none.zip": zipOf(t, layout{"README": ""}),
		"up.tar": tarOf(t, layout{"../a.yaml": "a"}), "up.zip": zipOf(t, layout{`..\a.yaml`: "a"}),
		"absolute.tar": tarOf(t, layout{"/a.yaml": "a"}),
		"link-up.tar":  tarOf(t, layout{"a.yaml": linkTo + "../download"}),
		"link-out.zip": zipOf(t, layout{"a.yaml": linkTo + "/a.yaml"}),
		"through.tar":  tarOf(t, layout{"d": linkTo + "..", "d/a.yaml": "a"}),
		"loop.tar":     tarOf(t, layout{"a.yaml": linkTo + "a.yaml"}),
		"bomb.gz":      gzipOf(t, large), "bomb.zip": zipOf(t, layout{"a.txt": large}), "bomb.tgz": gzipOf(t, tarOf(t, layout{"a.txt": large})),
		"echo.tar": tarOf(t, layout{"a.yaml": large[:12_000], "b.yaml": linkTo + "a.yaml"}),
	})
	outcomes := []outcome{
		{address: "r.zip", files: "r.zip//app-1.0/crds/a.yaml~a r.zip//app-1.0/crds/b.yaml~b r.zip//c.json~c"},
		{address: "r.zip//app-1.0/b.txt", files: "r.zip//app-1.0/b.txt=b"},
		{address: "download//c.json?archive=tgz", files: "download//c.json?archive=tgz=c"},
		{address: "page.zip?archive=false", files: "page.zip?archive=false=<html>"},
		{address: "hard.tar", files: "hard.tar//a.yaml~a hard.tar//b.yaml~a"},
		{address: "windows.zip", files: "windows.zip//d/a.yaml~a"},
		{address: "one.yaml.gz", files: "one.yaml.gz=1"},
		{address: "r.zip//absent", err: "r.zip//absent: no such file"},
		{address: "r.zip//*", err: "matches 2 paths"},
		{address: "r.zip//a/../../b", err: "leads outside"},
		{address: "cut.tgz", err: "unexpected EOF"},
		{address: "page.zip", err: "unpacking as zip"},
		{address: "none.zip", err: "no .yaml"},
		{address: "through.tar", err: "both a folder and a file or link"},
		{address: "loop.tar", err: "too many levels"},
	}
	for _, name := range []string{"r.tar", "r.tar.gz", "r.zip", "r.txz", "r.tar.zst"} {
		outcomes = append(outcomes, outcome{address: name + "//*/crds", files: name + "//*/crds/a.yaml~a " + name + "//*/crds/b.yaml~b"})
	}
	for _, name := range []string{"up.tar", "up.zip", "absolute.tar", "link-up.tar", "link-out.zip"} {
		outcomes = append(outcomes, outcome{address: name, err: "leads outside"})
	}
	for _, name := range []string{"bomb.gz", "bomb.zip", "bomb.tgz", "echo.tar"} {
		outcomes = append(outcomes, outcome{address: name, err: "over the size limit of 20000 bytes; raise it with --max-size"})
	}
	defer watchTemp(t)()
	checkAll(t, &Client{MaxBytes: 20_000}, s.URL+"/", outcomes)
}

func TestArchiveLabelledAsEncoded(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = io.WriteString(w, gzipOf(t, "a"))
	})
	checkAll(t, &Client{}, s.URL, []outcome{{address: "/a.yaml.gz", files: "/a.yaml.gz=a"}, {address: "/a.yaml", files: "/a.yaml=a"}})
}

func TestFileCountLimit(t *testing.T) {
	var flat bytes.Buffer
	w := zip.NewWriter(&flat)
	for i := range 2*limit.MaxFiles + 2000 {
		_, err := w.CreateRaw(&zip.FileHeader{Name: strconv.Itoa(i)})
		must(t, err)
	}
	must(t, w.Close())
	deep := layout{}
	for i := range limit.MaxFiles / 100 {
		deep[strconv.Itoa(i)+strings.Repeat("/d", 100)+"/a.yaml"] = ""
	}
	dir := write(t, t.TempDir(), layout{"flat.zip": flat.String(), "deep.tar": tarOf(t, deep)})
	checkAll(t, &Client{Dir: dir}, "", []outcome{
		{address: "flat.zip", err: "more files and folders than the limit of 100000"},
		{address: "deep.tar", err: "more files and folders than the limit of 100000"},
	})
}

func TestZeroPadding(t *testing.T) {
	plain := tarOf(t, layout{"a.yaml": "a"})
	encoder, err := zstd.NewWriter(nil)
	must(t, err)
	zeros := strings.Repeat("\x00", 10240)
	s := serveFiles(t, layout{
		"a.tgz": gzipOf(t, plain) + zeros, "short.tgz": gzipOf(t, plain) + zeros[:3], "two.tgz": gzipOf(t, plain[:600]) + gzipOf(t, plain[600:]) + zeros,
		"a.tzst": string(encoder.EncodeAll([]byte(plain), nil)) + zeros, "a.yaml.gz": gzipOf(t, "a") + zeros,
		"junk.tgz": gzipOf(t, plain) + zeros + "more than padding",
		// This is "a", as the bzip2 program packs it.
		"a.yaml.bz2": "BZh91AY&SY\x19\x93\x9bk\x00\x00\x00\x01\x00 \x00 \x00!\x18F\x82\xeeH\xa7\n\x12\x032sm`" + zeros,
	})
	checkAll(t, &Client{}, s.URL+"/", []outcome{
		{address: "a.tgz", files: "a.tgz//a.yaml~a"}, {address: "short.tgz", files: "short.tgz//a.yaml~a"}, {address: "two.tgz", files: "two.tgz//a.yaml~a"},
		{address: "a.tzst", files: "a.tzst//a.yaml~a"}, {address: "a.yaml.gz", files: "a.yaml.gz=a"}, {address: "a.yaml.bz2", files: "a.yaml.bz2=a"},
		{address: "junk.tgz", err: "invalid header"},
	})
}
