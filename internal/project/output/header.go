package output

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/pipeline/format"
)

// withHeader is for a file in a folder. A chart's files say in their own syntax that they are generated.
func withHeader(file format.File) format.File {
	if extension := path.Ext(file.Path); (extension == ".tf" || extension == ".yaml") && !strings.Contains(file.Path, "charts/") {
		file.Data = slices.Concat([]byte(format.Header+"\n\n"), file.Data)
	}
	return file
}

// withSignedHeader is for a single file, which has no record beside it that could hold its digest.
func withSignedHeader(data []byte, note string) []byte {
	return slices.Concat([]byte(note+"\n"+format.Signature+digestOf(data)+"\n\n"), data)
}

// signedDigest returns what follows a single file's signature, and the digest in that.
func signedDigest(data []byte) (body []byte, digest string) {
	_, rest, _ := bytes.Cut(data, []byte("\n"+format.Signature))
	line, body, _ := bytes.Cut(rest, []byte("\n"))
	_, body, _ = bytes.Cut(body, []byte("\n")) // the empty line
	return body, strings.TrimSpace(string(line))
}
