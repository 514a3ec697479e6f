package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/stage/pack"
)

// Pack has the deployment pack a run and sign the list, and writes what it made.
func (c *Client) Pack(ctx context.Context, w io.Writer, r *pack.Record, leaveOutShared bool) error {
	route := deployment.PackRoute
	if leaveOutShared {
		route += "?shared=" + pack.Omit
	}
	answer, err := c.Run(r.Runs[0].Summary.RunID).call(ctx, route, nil)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusSeeOther {
		return refusal(answer)
	}
	// The link carries its own right to be read, so it gets none of this user's headers.
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, answer.Header.Get("Location"), nil)
	if err != nil {
		return err
	}
	file, err := http.DefaultClient.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok { // its text would show the link
		return fmt.Errorf("downloading the pack: %w", failed.Err)
	}
	defer file.Body.Close()
	if file.StatusCode != http.StatusOK {
		return fmt.Errorf("downloading the pack: the bucket answered %s", file.Status)
	}
	_, err = io.Copy(w, file.Body)
	return err
}
