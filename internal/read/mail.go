package read

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/mail"
)

// MaxMailDepth is the most mails that may be attached one inside another.
const MaxMailDepth = 3

func adaptMail(f *file) (grid.Grid, error) {
	if f.depth > MaxMailDepth {
		return nil, fmt.Errorf("it is over the limit of %d mails, one inside another; save it and use it by itself", MaxMailDepth)
	}
	return mail.Read(f.data, func(name string, data []byte) (grid.Grid, error) {
		attached := newFile(name, data, f.pages)
		attached.depth = f.depth + 1
		format, err := pick(attached)
		if err != nil {
			return nil, err
		}
		if format.adapt == nil {
			return nil, errors.New("it is a data file, which is read only by itself; if it is the bid, save it and use it as the supplier's file")
		}
		return format.adapt(attached)
	})
}

// isMail wants a header that only a mail program writes, since a letter may also begin with "From:".
func isMail(f *file) bool {
	head := bytes.TrimLeft(f.data[:min(len(f.data), 1<<16)], "\ufeff")
	for line := range strings.Lines(strings.ToLower(string(head))) {
		name, _, found := strings.Cut(line, ":")
		switch {
		case strings.TrimSpace(line) == "":
			return false
		case line[0] == ' ' || line[0] == '\t' || strings.HasPrefix(line, "from "):
		case !found || strings.Contains(name, " "):
			return false
		case name == "mime-version" || name == "message-id":
			return f.extension != ".yaml" && f.extension != ".yml"
		}
	}
	return false
}
