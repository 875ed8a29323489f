package output

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// holds reports whether the file at a path has exactly this content.
func holds(path string, data []byte) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(data)) {
		return false
	}
	existing, err := os.ReadFile(path)
	return err == nil && bytes.Equal(existing, data)
}

// WriteFile replaces a file in one step, unless it has this content already.
func WriteFile(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder; name a file, or use --split or --format module", path)
	} else if err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666) // a device or a pipe must not be replaced
	}
	if holds(path, data) {
		return nil
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temporary, err := stage(path, data, true)
	if err != nil {
		return err
	}
	if err := os.Rename(temporary, path); err != nil {
		return errors.Join(err, os.Remove(temporary))
	}
	return nil
}

// temporaryPrefix starts with a dot, so that Terraform and kubectl ignore what a killed run leaves.
const temporaryPrefix = ".vendorize-tmp-"

// stage writes the data beside its destination, with that file's permissions, and returns where.
func stage(path string, data []byte, durable bool) (string, error) {
	temporary := filepath.Join(filepath.Dir(path), temporaryPrefix+rand.Text())
	if err := create(temporary, path, data, durable); err != nil {
		_ = os.Remove(temporary) // it may not exist, and the first error is the one that matters
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return "", fmt.Errorf("cannot write %s: %w", path, err)
	}
	return temporary, nil
}

func create(temporary, path string, data []byte, durable bool) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if info, statErr := os.Stat(path); statErr == nil {
		err = f.Chmod(info.Mode().Perm())
	}
	if err == nil {
		_, err = f.Write(data)
	}
	if err == nil && durable {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}
