// Package archive indexes archives and compressed files.
//
// go-getter's decompressors are not used: they cut a compressed file short at
// their limit without an error, and turn links into empty files.
package archive

import (
	"bufio"
	"compress/bzip2"
	"compress/gzip"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// Format is an archive's extension, without the leading dot.
type Format string

// Longer extensions come before their own suffixes.
var formats = [...]Format{
	"tar.gz", "tar.bz2", "tar.xz", "tar.zst", "tgz", "tbz2", "txz", "tzst", "tar", "zip",
	"gz", "bz2", "xz", "zst",
}

// FormatOf returns the format that name's extension implies, or "".
func FormatOf(name string) Format {
	name = strings.ToLower(name)
	for _, format := range formats {
		if strings.HasSuffix(name, "."+string(format)) {
			return format
		}
	}
	return ""
}

// HoldsFolder tells an archive from a single compressed file.
func (f Format) HoldsFolder() bool {
	return f == "zip" || strings.HasPrefix(string(f), "t")
}

func (f Format) decompress(r *bufio.Reader) (io.ReadCloser, error) {
	switch f {
	case "tar.gz", "tgz", "gz":
		reader, err := gzip.NewReader(r)
		return gzipMembers{reader, r}, err
	case "tar.bz2", "tbz2", "bz2":
		return padded{io.NopCloser(bzip2.NewReader(r)), r, bzip2.StructuralError("bad magic value in continuation file")}, nil
	case "tar.xz", "txz", "xz":
		reader, err := xz.NewReader(r)
		return io.NopCloser(reader), err
	case "tar.zst", "tzst", "zst":
		// The window is the largest that the zstd command accepts by default.
		reader, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return nil, err
		}
		return padded{reader.IOReadCloser(), r, zstd.ErrMagicMismatch}, nil
	}
	return io.NopCloser(r), nil
}
