package revision

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// write copies files, and returns the paths that they refer to. It reads the
// blobs themselves, since `git archive` would obey export-ignore and export-subst.
func (c *Copy) write(ctx context.Context, names []string) (references []string, err error) {
	byRepository := map[repository][]string{}
	for _, name := range names {
		if e := c.entries[name]; !e.copied {
			byRepository[e.repository] = append(byRepository[e.repository], name)
		}
	}
	for r, names := range byRepository {
		converted := r.convertedFiles(ctx)
		err := c.readBlobs(ctx, r, names, func(name string, data []byte) error {
			e := c.entries[name]
			if err := c.root.MkdirAll(path.Dir(name), 0o700); err != nil {
				return err
			}
			if e.copied = true; e.mode == modeLink {
				err := c.link(name, string(data))
				if e.target != "" {
					references = append(references, e.target)
				}
				return err
			}
			references = append(references, referencesIn(name, data)...)
			if !bytes.Contains(data, []byte("\r\n")) && converted(filepath.Join(c.top, filepath.FromSlash(name))) {
				data, c.Converted = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")), true
			}
			return c.root.WriteFile(name, data, 0o600)
		})
		if err != nil {
			return nil, err
		}
	}
	return references, nil
}

// link makes a link that leads into the copy, or to the same place as before if that lies outside the repository.
func (c *Copy) link(name, target string) error {
	if target = filepath.FromSlash(target); !filepath.IsAbs(target) {
		target = filepath.Join(c.top, filepath.FromSlash(path.Dir(name)), target)
	}
	if inside, isInside := c.Inside(target); isInside {
		c.entries[name].target, target = inside, c.Path(inside)
	}
	return c.root.Symlink(target, name)
}

func (c *Copy) readBlobs(ctx context.Context, r repository, names []string, visit func(name string, data []byte) error) error {
	var hashes strings.Builder
	for _, name := range names {
		hashes.WriteString(c.entries[name].hash + "\n")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := r.command(ctx, "cat-file", "--batch")
	cmd.Stdin = strings.NewReader(hashes.String())
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() { cancel(); _ = cmd.Wait() }() // All that counts is whether each blob came.
	out := bufio.NewReader(pipe)
	for _, name := range names {
		var hash string
		var size int
		header, _ := out.ReadString('\n')
		if _, err := fmt.Sscanf(header, "%s blob %d", &hash, &size); err != nil {
			return fmt.Errorf("this clone lacks the content of %[1]s at the base; if it is a partial clone, run `git fetch --refetch --no-filter %[3]s %[2]s`", name, c.commit, r.remoteOf(ctx, ""))
		}
		data := make([]byte, size+1) // A line end follows each blob.
		if _, err := io.ReadFull(out, data); err != nil {
			return err
		}
		if err := visit(name, data[:size]); err != nil {
			return err
		}
	}
	return nil
}

// convertedFiles tells whether the checkout gave a file carriage returns. The copy must
// have them too, or each file that a chart or a kustomization embeds would seem changed.
func (r repository) convertedFiles(ctx context.Context) func(file string) bool {
	var converted map[string]bool
	return func(file string) bool {
		if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
			return false
		}
		if data, _ := os.ReadFile(file); !bytes.Contains(data, []byte("\r\n")) {
			return false
		}
		if converted == nil {
			converted = map[string]bool{}
			listing, _ := r.text(ctx, "ls-files", "--eol", "-z") // Without it, files stay as the commit has them.
			for record := range strings.SplitSeq(listing, "\x00") {
				head, name, _ := strings.Cut(record, "\t")
				fields := strings.Fields(head)
				converted[filepath.Join(string(r), filepath.FromSlash(name))] = slices.Contains(fields, "i/lf") && slices.Contains(fields, "w/crlf")
			}
		}
		return converted[file]
	}
}
