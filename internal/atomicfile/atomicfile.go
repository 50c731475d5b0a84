// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// unfinished holds the paths of the temporary files being written.
var unfinished sync.Map

// Write fills a temporary file beside path and renames it once fill has
// succeeded. A device or a pipe cannot be replaced, and is written in place.
func Write(path string, fill func(io.Writer) error) error {
	target, mode := path, fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return named(path, write(path, 0, mode, fill))
		}
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return named(path, err)
		}
		mode = info.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(target), ".keyhole-"+rand.Text())
	unfinished.Store(temporary, true)
	defer unfinished.Delete(temporary)
	err := write(temporary, os.O_CREATE|os.O_EXCL, mode, fill)
	if err == nil {
		err = os.Rename(temporary, target)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have been made
	}
	return named(path, err)
}

// Abandon removes the temporary files of writes under way, before a forced exit.
func Abandon() {
	for temporary := range unfinished.Range {
		_ = os.Remove(temporary.(string))
	}
}

func write(path string, flags int, mode fs.FileMode, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, mode)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(file, 1<<16)
	if err = fill(buffer); err == nil {
		err = buffer.Flush()
	}
	if closing := file.Close(); err == nil {
		return closing
	}
	return err
}

// named puts the user's path in place of the temporary one.
func named(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, failure.Err)
	}
	return err
}
