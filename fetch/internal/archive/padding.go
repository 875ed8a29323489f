package archive

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
)

// gzipMembers reads each member of a gzip file, and allows the zeros with which tar fills its last block.
type gzipMembers struct {
	*gzip.Reader
	source *bufio.Reader
}

func (g gzipMembers) Read(p []byte) (int, error) {
	g.Multistream(false)
	n, err := g.Reader.Read(p)
	if !errors.Is(err, io.EOF) || onlyZerosLeft(g.source) {
		return n, err
	}
	return n, g.Reset(g.source)
}

// padded ends a stream at zeros, which its reader takes for another stream with a bad start.
type padded struct {
	io.ReadCloser
	source   *bufio.Reader
	badStart error
}

func (r padded) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if errors.Is(err, r.badStart) && r.source.UnreadByte() == nil && onlyZerosLeft(r.source) {
		err = io.EOF
	}
	return n, err
}

// onlyZerosLeft consumes zeros, and reports whether the source ends after them.
func onlyZerosLeft(source *bufio.Reader) bool {
	for {
		c, err := source.ReadByte()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		if c != 0 {
			_ = source.UnreadByte() // It cannot fail after ReadByte.
			return false
		}
	}
}
