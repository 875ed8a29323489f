package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"

	getter "github.com/hashicorp/go-getter"

	"github.com/vendorize/vendorize/fetch/internal/address"
	"github.com/vendorize/vendorize/fetch/internal/filetree"
	"github.com/vendorize/vendorize/fetch/internal/limit"
)

// sourceGetter is the key of the getter for the source itself, as opposed to a list of checksums.
const sourceGetter = "source"

var errFolderChecksum = errors.New("?checksum= applies to a file or an archive, not to a folder or a repository")

// get has go-getter copy a source to target and verify its ?checksum=.
func (r *run) get(ctx context.Context, a address.Address, target string) error {
	listGetter := fileGetter(func(target string, u *url.URL) error { return r.getHTTP(ctx, *u, target, a.Vendored) })
	client := &getter.Client{
		Ctx:  ctx,
		Dst:  target,
		Mode: getter.ClientModeFile,
		// go-getter's defaults are shared between clients, and each client writes to them.
		Getters:       map[string]getter.Getter{"http": listGetter, "https": listGetter},
		Detectors:     []getter.Detector{},
		Decompressors: map[string]getter.Decompressor{},
	}
	// go-getter re-encodes a query and splits a path at "//", so it sees only a
	// stand-in whose path serves to find the file in a list of checksums.
	location := url.URL{Scheme: sourceGetter, Host: "stand-in", Path: path.Clean("/" + cmp.Or(a.URL.Path, filepath.ToSlash(a.Path)))}
	switch a.Kind {
	case address.Local:
		client.Getters[sourceGetter] = fileGetter(func(target string, _ *url.URL) error { return r.copyLocal(ctx, a.Path, target) })
	case address.HTTP:
		exact := a.URL
		exact.RawQuery = a.Query.Without("archive", "checksum").String()
		client.Getters[sourceGetter] = fileGetter(func(target string, _ *url.URL) error { return r.getHTTP(ctx, exact, target, a.Vendored) })
	default:
		var err error
		if location, err = useBucket(client, a); err != nil {
			return err
		}
	}
	if checksum := a.Query.Get("checksum"); checksum != "" {
		if client.Mode == getter.ClientModeDir {
			return errFolderChecksum
		}
		query := location.Query()
		query.Set("checksum", checksum)
		location.RawQuery = query.Encode()
	}
	client.Src = sourceGetter + "::" + location.String()
	err := client.Get()
	if mismatch, ok := errors.AsType[*getter.ChecksumError](err); ok {
		return fmt.Errorf("checksum mismatch: expected %x, found %x", mismatch.Expected, mismatch.Actual)
	}
	return err
}

func (r *run) copyLocal(ctx context.Context, name, target string) error {
	_, err := limit.Await(ctx, func() ([]byte, error) {
		file, err := os.Open(r.localPath(name))
		if err != nil {
			return nil, filetree.WithoutPath(err)
		}
		defer func() { _ = file.Close() }()
		return nil, r.save(file, target, "the file")
	})
	return err
}

// save replaces target with content, and fails if that is over the size limit.
func (r *run) save(content io.Reader, target, subject string) error {
	file, err := os.Create(target)
	if err != nil {
		return err
	}
	budget := &limit.Budget{Max: r.budget.Max, Subject: subject}
	_, err = io.Copy(file, budget.Reader(content))
	return errors.Join(err, file.Close())
}

// fileGetter is a getter.Getter for single files.
type fileGetter func(target string, u *url.URL) error

func (g fileGetter) GetFile(target string, u *url.URL) error { return g(target, u) }
func (fileGetter) Get(string, *url.URL) error                { return errors.ErrUnsupported }
func (fileGetter) SetClient(*getter.Client)                  {}

func (fileGetter) ClientMode(*url.URL) (getter.ClientMode, error) {
	return getter.ClientModeFile, nil
}
