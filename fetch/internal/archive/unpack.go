package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/vendorize/vendorize/fetch/internal/filetree"
	"github.com/vendorize/vendorize/fetch/internal/limit"
)

// tarOverhead is room for the headers and padding of limit.MaxFiles entries.
const tarOverhead = limit.MaxFiles * 4096

// Unpacker adds the entries of one archive to an index.
type Unpacker struct {
	Index *filetree.Index
	// Spool is an empty file that keeps the unpacked content out of memory. It
	// must stay open while the index is in use.
	Spool *os.File
	Max   limit.Size

	unpacked limit.Budget
	end      int64
	buffer   [32 << 10]byte
}

// Unpack reads source. A single compressed file is added under the name single.
func (u *Unpacker) Unpack(ctx context.Context, source *os.File, format Format, single string) error {
	u.unpacked.Max, u.unpacked.Subject = u.Max, "the unpacked content"
	if format == "zip" {
		return u.unzip(ctx, source)
	}
	stream, err := format.decompress(bufio.NewReader(source))
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	if format.HoldsFolder() {
		return u.untar(cancellable{ctx, stream})
	}
	return u.add(single, 0, cancellable{ctx, stream})
}

func (u *Unpacker) untar(stream io.Reader) error {
	overhead := &limit.Budget{Max: max(u.Max, u.Max+tarOverhead), Subject: "the archive with its headers"}
	stream = overhead.Reader(stream)
	entries := tar.NewReader(stream)
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			// The compressor's checksum comes after the last entry.
			_, err = io.Copy(io.Discard, stream)
			return err
		}
		if err != nil {
			return err
		}
		switch header.Typeflag {
		case tar.TypeXGlobalHeader:
		case tar.TypeSymlink:
			err = u.add(header.Name, fs.ModeSymlink, strings.NewReader(header.Linkname))
		case tar.TypeLink:
			original, ok := u.Index.Lookup(header.Linkname)
			if !ok {
				return fmt.Errorf("entry %q is a hard link to a file that the archive lacks", header.Name)
			}
			err = u.Index.Add(header.Name, original)
		default:
			err = u.add(header.Name, header.FileInfo().Mode(), entries)
		}
		if err != nil {
			return err
		}
	}
}

func (u *Unpacker) unzip(ctx context.Context, source *os.File) error {
	info, err := source.Stat()
	if err != nil {
		return err
	}
	guard := &zipDirectoryGuard{file: source}
	entries, err := zip.NewReader(guard, info.Size())
	if err != nil {
		return err
	}
	guard.lifted = true
	for _, entry := range entries.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		// Some Windows tools separate folders with a backslash.
		err = u.add(strings.ReplaceAll(entry.Name, `\`, "/"), entry.Mode(), cancellable{ctx, content})
		if err := errors.Join(err, content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *Unpacker) add(name string, mode fs.FileMode, content io.Reader) error {
	link := mode&fs.ModeSymlink != 0
	switch {
	case mode.IsDir() || strings.HasSuffix(name, "/"):
		return u.Index.Add(name, filetree.Entry{Kind: filetree.Folder})
	case !mode.IsRegular() && !link:
		return u.Index.Add(name, filetree.Entry{Kind: filetree.Special})
	}
	// Hiding ReadFrom lets all entries share one buffer.
	size, err := io.CopyBuffer(struct{ io.Writer }{u.Spool}, u.unpacked.Reader(content), u.buffer[:])
	if err != nil {
		return err
	}
	start := u.end
	u.end += size
	return u.Index.Add(name, filetree.Entry{Link: link, Size: size, Load: func() ([]byte, error) {
		data := make([]byte, size)
		_, err := u.Spool.ReadAt(data, start)
		return data, err
	}})
}

// zipDirectoryGuard stops archive/zip from loading millions of directory
// records before there is any chance to count them.
type zipDirectoryGuard struct {
	file    io.ReaderAt
	records int
	lifted  bool
}

func (g *zipDirectoryGuard) ReadAt(p []byte, offset int64) (int, error) {
	n, err := g.file.ReadAt(p, offset)
	if !g.lifted {
		// Some records are read twice, so the exact limit is left to the index.
		if g.records += bytes.Count(p[:n], []byte("PK\x01\x02")); g.records > 2*limit.MaxFiles {
			return 0, limit.ErrFiles
		}
	}
	return n, err
}

type cancellable struct {
	ctx    context.Context
	reader io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if c.ctx.Err() != nil {
		return 0, context.Cause(c.ctx)
	}
	return c.reader.Read(p)
}
