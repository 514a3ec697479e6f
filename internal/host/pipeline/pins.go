package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
)

// PinsSchema names the format of Pins.
const PinsSchema = "bidproof/pins/1"

// Pins are a case's folder as `bidproof submit` found it. They stand beside the case rather than
// in it, so that the published case file is the buyer's own, byte for byte.
type Pins struct {
	Schema string `json:"schema"`
	// Inputs are the case file, under the name that it had, and then each source.
	Inputs []run.Input `json:"inputs"`
	// Sealed are the price files that were not sent.
	Sealed   []run.Input `json:"sealed,omitempty"`
	Unlisted []string    `json:"unlisted,omitempty"`
}

// PinnedKey is where the pins, and each file that they name, lie in the inbox.
func PinnedKey(caseKey, sha256 string) string { return path.Join(path.Dir(caseKey), ".pinned", sha256) }

// Metadata returns the user metadata that carries options. A reading is too large for that, so it is put in the inbox.
func Metadata(ctx context.Context, inbox store.Store, tenant run.Tenant, options run.Options) (map[string]string, error) {
	metadata, columns := map[string]string{}, url.Values{}
	for name, value := range map[string]string{
		deployment.CurrencyMetadata: string(options.Currency), deployment.UnreadMetadata: string(options.Unread), deployment.ReplacesMetadata: string(options.Replaces),
		deployment.OpensMetadata: string(options.Opens),
	} {
		if value != "" {
			metadata[name] = value
		}
	}
	for role, header := range options.Columns {
		columns.Set(role, header)
		metadata[deployment.ColumnsMetadata] = columns.Encode()
	}
	if options.Reading == nil {
		return metadata, nil
	}
	data, err := json.Marshal(options.Reading)
	if err != nil {
		return nil, err
	}
	metadata[deployment.ReadingMetadata] = store.Digest(data)
	return metadata, inbox.Create(ctx, deployment.ReadingKey(tenant, store.Digest(data)), data)
}

// Options is the reverse of Metadata, given the reading's file if there is one.
func Options(metadata map[string]string, reading []byte) (run.Options, error) {
	options, err := run.Typed{
		Currency: metadata[deployment.CurrencyMetadata], Unread: metadata[deployment.UnreadMetadata], Replaces: metadata[deployment.ReplacesMetadata], Reading: reading,
		Opens: metadata[deployment.OpensMetadata],
	}.Parse()
	if err != nil {
		return options, fmt.Errorf("metadata %w", err)
	}
	columns, err := url.ParseQuery(metadata[deployment.ColumnsMetadata])
	if err != nil {
		return options, fmt.Errorf("metadata %s is not like supplier=Bidder+Name&price=Total: %w", deployment.ColumnsMetadata, err)
	}
	for role := range columns {
		if options.Columns == nil {
			options.Columns = map[string]string{}
		}
		options.Columns[role] = columns.Get(role)
	}
	return options, nil
}
