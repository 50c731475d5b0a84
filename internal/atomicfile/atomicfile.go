// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
)

// ErrClosedPipe says that the path is a pipe whose reader has gone, as head does.
var ErrClosedPipe = errors.New("the pipe was closed")

var (
	// unfinished holds the paths of the temporary files being written.
	unfinished sync.Map
	// creating is held while a temporary file is made, and for good by Abandon.
	creating sync.Mutex
	abandon  sync.Once
)

// Write fills a temporary file beside path and renames it once fill has
// succeeded. A device or a pipe cannot be replaced, and is written in place.
func Write(path string, fill func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return named(path, inPlace(path, func(file *os.File) error { return buffered(file, fill) }))
	}
	return named(path, beside(path, fill, os.Rename))
}

// Check returns the error that [Write] would give at its first byte, and changes nothing.
func Check(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.Mode()&fs.ModeNamedPipe != 0:
		return nil // its reader would take a trial for the real thing
	case err == nil:
		// This finds a folder, a read-only file and a full device.
		err := inPlace(path, func(file *os.File) error {
			_, err := file.Write(nil)
			return err
		})
		if err != nil || !info.Mode().IsRegular() {
			return named(path, err)
		}
	case !errors.Is(err, fs.ErrNotExist):
		return named(path, err)
	}
	return named(path, beside(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "\n")
		return err
	}, func(temporary, _ string) error { return os.Remove(temporary) }))
}

// Abandon removes the temporary files of writes under way and blocks any new one,
// before the process exits.
func Abandon() {
	abandon.Do(func() {
		creating.Lock()
		for temporary := range unfinished.Range {
			_ = os.Remove(temporary.(string))
		}
	})
}

func inPlace(path string, use func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(use(file), file.Close())
}

// beside fills a temporary file next to the one that path leads to, and hands both to finish.
func beside(path string, fill func(io.Writer) error, finish func(temporary, target string) error) error {
	target, mode := path, fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(target), ".keyhole-"+rand.Text())
	creating.Lock()
	unfinished.Store(temporary, true)
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	creating.Unlock()
	defer unfinished.Delete(temporary)
	if err != nil {
		return err
	}
	if err = cmp.Or(buffered(file, fill), file.Close()); err == nil {
		err = finish(temporary, target)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to report
	}
	return err
}

func buffered(file *os.File, fill func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(file, 1<<16)
	if err := fill(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// named puts the user's path in place of the temporary one.
func named(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
		err = failure.Err
	} else {
		return err
	}
	if errors.Is(err, syscall.EPIPE) {
		err = ErrClosedPipe
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
