package resource

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/emit"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

const (
	chartsFolder = "charts/"
	// sharedChart prints the manifest that its values hold. No resource's file name is without an underscore.
	sharedChart = "manifest"
	// ChartObjectFile holds the manifest in the chart of a large object.
	ChartObjectFile = "object.json"
	// largestInValues keeps large objects out of the state, and out of plans that would take long to compare them.
	largestInValues = 48 << 10
)

func (r *Resource) hasOwnChart() bool {
	return !r.HasExpressions() && emit.SizeHint(r.Root) > largestInValues
}

func (r *Resource) chartFolder() string {
	if r.hasOwnChart() {
		return chartsFolder + FileName(r.Name, "")
	}
	return chartsFolder + sharedChart
}

// ChartFiles returns, by path, the files of the chart that prints the object, if its type needs one.
func (r *Resource) ChartFiles() map[string][]byte {
	if !r.Type.Limits().Releases {
		return nil
	}
	folder := r.chartFolder() + "/"
	files := map[string][]byte{
		folder + "Chart.yaml":            []byte("apiVersion: v2\nname: object\nversion: 1.0.0\ndescription: Prints one object unchanged. vendorize generated it.\n"),
		folder + "templates/object.yaml": []byte("{{ .Values.manifest }}\n"),
	}
	if r.hasOwnChart() {
		files[folder+"templates/object.yaml"] = []byte(`{{ .Files.Get "` + ChartObjectFile + `" }}` + "\n")
		files[folder+ChartObjectFile] = chartText(r.Root)
	}
	return files
}

// chartText is JSON, which Helm's trimming of documents cannot change, with an escape in the words that Helm erases.
func chartText(root *tree.Node) []byte {
	return bytes.ReplaceAll(emit.JSON(root), []byte("<no value>"), []byte(`\u003cno value>`))
}

// FitsRelease reports whether Helm can load an object, and store a release that holds it twice, compressed and in base64.
func FitsRelease(root *tree.Node) bool {
	const largestFile, largestRelease, rest = 5 << 20, 1 << 20, 16 << 10
	if emit.SizeHint(root) < largestRelease/8 {
		return true
	}
	text := chartText(root)
	var stored bytes.Buffer
	compressor := gzip.NewWriter(&stored)
	_, _ = compressor.Write(tree.AppendEscaped(base64.StdEncoding.AppendEncode(nil, text), string(text))) // a buffer takes any write
	_ = compressor.Close()
	return len(text) <= largestFile && base64.StdEncoding.EncodedLen(stored.Len())+rest <= largestRelease
}

// outline lists an object's parts, each with its value or a digest of it, so that a plan names the parts that change.
func outline(root *tree.Node) *tree.Node {
	const deepest, longestShown = 9, 60 // the fields of a CRD's spec lie this deep
	parts, shorten := tree.Map(), strings.NewReplacer(".schema.openAPIV3Schema.properties.", ": ", ".properties.", ".")
	tree.Walk(root, func(path tree.Path, n *tree.Node) bool {
		if len(n.Content) > 0 && len(path) < deepest {
			return true
		}
		shown := string(tree.JSON(n))
		if !tree.IsScalar(n) || len(shown) > longestShown {
			shown = "digest " + tree.Digest(n)
		}
		tree.Append(parts, shorten.Replace(path.String()), tree.String(strings.Trim(shown, `"`)))
		return false
	})
	return tree.Map(tree.Field{Key: "digest", Value: tree.String(tree.Digest(root))}, tree.Field{Key: "parts", Value: parts})
}
