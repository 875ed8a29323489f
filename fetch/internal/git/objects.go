package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/vendorize/vendorize/fetch/internal/filetree"
)

// Index adds the entries of a fetched commit to index. Their content is read
// on demand, by a process that runs until the caller closes it.
func (r *Repository) Index(ctx context.Context, commit string, index *filetree.Index) (io.Closer, error) {
	blobs, err := r.start(ctx, "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	if err := r.list(ctx, commit, index, blobs); err != nil {
		_ = blobs.Close()
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return blobs, nil
}

// list streams the listing, since a tiny repository can name billions of files.
func (r *Repository) list(ctx context.Context, commit string, index *filetree.Index, blobs *process) error {
	listing, err := r.start(ctx, "ls-tree", "-r", "-t", "-l", "-z", commit)
	if err != nil {
		return err
	}
	for {
		record, err := listing.output.ReadSlice(0)
		if errors.Is(err, io.EOF) {
			if err := listing.wait(); err != nil {
				return fmt.Errorf("git ls-tree: %w", err)
			}
			return nil
		}
		if err == nil {
			err = addRecord(index, string(record[:len(record)-1]), blobs)
		}
		if err != nil {
			_ = listing.Close()
			return err
		}
	}
}

func addRecord(index *filetree.Index, record string, blobs *process) error {
	description, name, _ := strings.Cut(record, "\t")
	fields := strings.Fields(description)
	if len(fields) != 4 {
		return fmt.Errorf("git ls-tree: unexpected line %q", record)
	}
	mode, kind, id := fields[0], fields[1], fields[2]
	switch kind {
	case "tree":
		return index.Add(name, filetree.Entry{Kind: filetree.Folder})
	case "commit":
		return index.Add(name, filetree.Entry{Kind: filetree.Submodule})
	}
	size, err := strconv.ParseInt(fields[3], 10, 64)
	if err != nil {
		return fmt.Errorf("git ls-tree: unexpected line %q", record)
	}
	return index.Add(name, filetree.Entry{Link: mode == "120000", Size: size, Load: func() ([]byte, error) {
		return blobs.readBlob(id, size)
	}})
}

// process is a running git command.
type process struct {
	input  io.Writer
	output *bufio.Reader
	wait   func() error
	stop   context.CancelFunc
}

func (r *Repository) start(ctx context.Context, args ...string) (*process, error) {
	ctx, stop := context.WithCancel(ctx)
	cmd := r.command(ctx, args...)
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, cmd.Start()); err != nil {
		stop()
		return nil, fmt.Errorf("git %s: %w", args[0], err)
	}
	wait := func() error {
		defer stop()
		return cmd.Wait()
	}
	return &process{input: input, output: bufio.NewReader(output), wait: wait, stop: stop}, nil
}

// Close ends the process and waits for it.
func (p *process) Close() error {
	p.stop()
	return p.wait()
}

func (p *process) readBlob(id string, size int64) ([]byte, error) {
	if _, err := io.WriteString(p.input, id+"\n"); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	if header, _ := p.output.ReadString('\n'); header != fmt.Sprintf("%s blob %d\n", id, size) {
		return nil, fmt.Errorf("git cat-file: unexpected answer %q", header)
	}
	data := make([]byte, size+1) // A newline follows the content.
	if _, err := io.ReadFull(p.output, data); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	return data[:size], nil
}
