package export

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
)

// replace writes a file whole or not at all, even if the disk fills or the command is killed.
// A file that exists keeps its permissions, and a link to one stays a link.
func replace(file string, data []byte) error {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	// No tool takes a file of this name for a manifest, should it stay behind.
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(file), "."+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	if old, missing := os.Stat(file); missing == nil {
		// Some file systems have no permissions to keep.
		_ = draft.Chmod(old.Mode().Perm())
	}
	_, err = draft.Write(data)
	if err = cmp.Or(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}
