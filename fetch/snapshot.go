package fetch

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/vendorize/vendorize/fetch/internal/filetree"
	"github.com/vendorize/vendorize/fetch/internal/limit"
)

const (
	digestPrefix = "sha256:"
	setHeader    = "vendorize set 1\n"
	// singleName stands in for the name that a single file's snapshot does not keep.
	singleName = "file"
)

// snapshot is the content that a pin covers. Its encoding is both what the
// digest hashes and what the cache stores, and lock files depend on it: it is
// specified in docs/sources.md and must not change.
type snapshot struct {
	// single marks one file, which is encoded as its bare bytes.
	single bool
	// chart marks a set that is a chart's files, with nothing left to ignore or unpack.
	chart bool
	// start is the folder at which reading a set begins.
	start   string
	records []filetree.Record
}

func fileSnapshot(data []byte) snapshot {
	return snapshot{single: true, start: singleName, records: []filetree.Record{{Content: filetree.Content{Name: singleName, Data: data}}}}
}

func folderSnapshot(found []filetree.Content) snapshot {
	records := make([]filetree.Record, len(found))
	for i, content := range found {
		records[i].Content = content
	}
	return setSnapshot(".", records)
}

func setSnapshot(start string, records []filetree.Record) snapshot {
	slices.SortFunc(records, func(a, b filetree.Record) int { return strings.Compare(a.Name, b.Name) })
	return snapshot{start: start, records: records}
}

func (s snapshot) digest() string {
	hash := sha256.New()
	_ = s.encode(hash) // Writing to a hash cannot fail.
	return digestPrefix + hex.EncodeToString(hash.Sum(nil))
}

func (s snapshot) encode(to io.Writer) error {
	if s.single {
		_, err := to.Write(s.records[0].Data)
		return err
	}
	first := "start"
	if s.chart {
		first = "chart"
	}
	w := bufio.NewWriter(to) // which keeps its first error for Flush
	fmt.Fprintf(w, "%s%s %d 0\n%s", setHeader, first, len(s.start), s.start)
	for _, record := range s.records {
		kind := "file"
		if record.Link {
			kind = "link"
		}
		fmt.Fprintf(w, "%s %d %d\n%s", kind, len(record.Name), len(record.Data), record.Name)
		_, _ = w.Write(record.Data)
	}
	return w.Flush()
}

func decodeSet(encoded []byte) (snapshot, error) {
	errMalformed := errors.New("malformed set of files")
	rest, ok := bytes.CutPrefix(encoded, []byte(setHeader))
	if !ok {
		return snapshot{}, errMalformed
	}
	var s snapshot
	for len(rest) > 0 {
		line, body, _ := bytes.Cut(rest, []byte("\n"))
		fields := strings.Fields(string(line))
		if len(fields) != 3 {
			return snapshot{}, errMalformed
		}
		nameSize, nameErr := strconv.Atoi(fields[1])
		dataSize, dataErr := strconv.Atoi(fields[2])
		if nameErr != nil || dataErr != nil || nameSize < 0 || dataSize < 0 || nameSize > len(body) || dataSize > len(body)-nameSize {
			return snapshot{}, errMalformed
		}
		end := nameSize + dataSize
		content := filetree.Content{Name: string(body[:nameSize]), Data: body[nameSize:end:end]}
		if fields[0] == "start" || fields[0] == "chart" {
			s.start, s.chart = content.Name, fields[0] == "chart"
		} else {
			s.records = append(s.records, filetree.Record{Content: content, Link: fields[0] == "link"})
		}
		rest = body[end:]
	}
	return s, nil
}

func (s snapshot) index(budget *limit.Budget) (*filetree.Index, error) {
	index := filetree.NewIndex(budget)
	for _, record := range s.records {
		entry := filetree.InMemory(record.Data)
		entry.Link = record.Link
		if err := index.Add(record.Name, entry); err != nil {
			return nil, err
		}
	}
	return index, nil
}
