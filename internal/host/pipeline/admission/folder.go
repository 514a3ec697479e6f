package admission

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/record/strictjson"
	"github.com/bidproof/bidproof/internal/stage/admit"
)

// A folder is the part of the inbox around one upload.
type folder struct {
	inbox *s3.Store
	key   string
	// name and file are the upload itself, at the version that started the run.
	name string
	file s3.Object
	// pins, where the upload has them, take the place of whatever else lies in the folder.
	pins *pipeline.Pins
}

// open reads the upload and what its metadata says.
func open(ctx context.Context, inbox *s3.Store, upload deployment.Upload, origin run.Origin) (r admit.Request, err error) {
	f := &folder{inbox: inbox, key: upload.Key, name: origin.File}
	f.file, err = f.read(ctx, upload.Key, upload.Version)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return r, run.Errorf(run.InvalidInput, "%s does not exist; upload it, or correct the key or the version", inbox.Locate(upload.Key))
	case errors.Is(err, admit.ErrTooLarge):
		return r, run.Errorf(run.InvalidInput, "%s %v", f.name, err)
	case err != nil:
		return r, err
	}
	var reading s3.Object
	if digest := f.file.Metadata[deployment.ReadingMetadata]; digest != "" {
		if reading, err = f.readByDigest(ctx, "its reading", deployment.ReadingKey(origin.Tenant, digest), digest); err != nil {
			return r, err
		}
	}
	if r.Options, err = pipeline.Options(f.file.Metadata, reading.Data); err != nil {
		return r, run.Errorf(run.InvalidInput, "%s: %v", f.name, err)
	}
	if digest := f.file.Metadata[deployment.PinsMetadata]; digest != "" {
		object, err := f.readPinned(ctx, "the list of its sources", digest)
		if err != nil {
			return r, err
		}
		if strictjson.Decode(object.Data, &f.pins) != nil || f.pins == nil || f.pins.Schema != pipeline.PinsSchema ||
			len(f.pins.Inputs) == 0 || slices.ContainsFunc(f.pins.Inputs, func(in run.Input) bool { return !fs.ValidPath(in.Name) }) {
			return r, run.Errorf(run.InvalidInput, "%s: the list of its sources cannot be read; submit it with the deployment's version of bidproof", f.name)
		}
		f.name = f.pins.Inputs[0].Name
	}
	origin.File = f.name
	r.Origin, r.Folder = origin, f
	return r, nil
}

// Read implements admit.Folder.
func (f *folder) Read(ctx context.Context, name string) ([]byte, string, error) {
	object, err := f.find(ctx, name)
	return object.Data, object.Version, err
}

func (f *folder) find(ctx context.Context, name string) (s3.Object, error) {
	switch {
	case name == f.name:
		return f.file, nil
	case !fs.ValidPath(name), (deployment.Upload{Key: f.key}).Tabulation(): // a tabulation's neighbours are other people's uploads
		return s3.Object{}, fs.ErrNotExist
	case f.pins == nil:
		return f.read(ctx, path.Join(path.Dir(f.key), name), "")
	}
	named := func(in run.Input) bool { return in.Name == name }
	if i := slices.IndexFunc(f.pins.Sealed, named); i >= 0 {
		return s3.Object{}, admit.WithheldError(f.pins.Sealed[i].SHA256)
	}
	i := slices.IndexFunc(f.pins.Inputs, named)
	if i < 0 {
		return s3.Object{}, fs.ErrNotExist
	}
	if f.pins.Inputs[i].Refused != "" {
		return s3.Object{}, admit.ErrTooLarge
	}
	return f.readPinned(ctx, name, f.pins.Inputs[i].SHA256)
}

// List implements admit.Folder.
func (f *folder) List(ctx context.Context) ([]string, error) {
	if f.pins != nil {
		return f.pins.Unlisted, nil
	}
	keys, err := f.inbox.List(ctx, path.Dir(f.key))
	for i, key := range keys {
		keys[i] = strings.TrimPrefix(key, path.Dir(f.key)+"/")
	}
	return keys, err
}

func (f *folder) readPinned(ctx context.Context, what, sha256 string) (s3.Object, error) {
	return f.readByDigest(ctx, what, pipeline.PinnedKey(f.key, sha256), sha256)
}

// readByDigest does not wait for what is missing, since submit uploads the case last.
func (f *folder) readByDigest(ctx context.Context, what, key, sha256 string) (object s3.Object, err error) {
	if len(sha256) == 64 && strings.Trim(sha256, "0123456789abcdef") == "" { // anything else could name another folder
		object, err = f.read(ctx, key, "")
	}
	if errors.Is(err, fs.ErrNotExist) || err == nil && store.Digest(object.Data) != sha256 {
		return object, run.Errorf(run.InvalidInput, "%s: %s was changed or removed after it was submitted; submit the case again", f.name, what)
	}
	return object, err
}

func (f *folder) read(ctx context.Context, key, version string) (s3.Object, error) {
	object, err := f.inbox.Read(ctx, s3.Query{Key: key, Version: version, Limit: admit.MaxFileSize})
	switch {
	case errors.Is(err, store.ErrNotFound), errors.Is(err, store.ErrKey):
		err = fs.ErrNotExist
	case errors.Is(err, s3.ErrTooLarge):
		err = admit.ErrTooLarge
	}
	return object, err
}
