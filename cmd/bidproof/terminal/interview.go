package terminal

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

// An Interview puts a run's questions to a person, one by one.
type Interview struct {
	done  <-chan struct{}
	lines <-chan string
	out   io.Writer
	// ended is set once the input has ended, or the person has interrupted.
	ended bool
}

// NewInterview reads from in until ctx ends.
func NewInterview(ctx context.Context, in io.Reader, out io.Writer) *Interview {
	lines := make(chan string)
	go func() { // a read cannot be interrupted, so it waits apart
		defer close(lines)
		for scanner := bufio.NewScanner(in); scanner.Scan(); {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
	}()
	return &Interview{done: ctx.Done(), lines: lines, out: out}
}

func (in *Interview) prompt(text string) string {
	if in.ended {
		return ""
	}
	printf(in.out, "%s ", text)
	select {
	case line, more := <-in.lines:
		if in.ended = !more; in.ended {
			fmt.Fprintln(in.out)
		}
		return strings.TrimSpace(line)
	case <-in.done:
		in.ended = true
		return ""
	}
}

// Ask adds to the reply the answers that the person gives. A question that is skipped stays open.
func (in *Interview) Ask(c *award.Comparison, reply *audit.Reply, askName bool) {
	for askName && len(c.Questions) > 0 && reply.By == "" && !in.ended {
		reply.By = in.prompt("Your name, for the record:")
	}
	for i, q := range c.Questions {
		if in.ended {
			break
		}
		printf(in.out, "\nQuestion %d of %d (%s)\n%s\n", i+1, len(c.Questions), q.ID, q.Text)
		for _, quote := range q.Quotes {
			printf(in.out, "  \"%s\"\n    %s\n", quote.Text, string(quote.At))
		}
		if q.MoreQuotes > 0 {
			printf(in.out, "  The report has %d more, which your answer also covers.\n", q.MoreQuotes)
		}
		fmt.Fprintln(in.out)
		for n, option := range q.Options {
			printf(in.out, "  %2s %-14s %s\n", letter(n), option.Answer, option.Means)
		}
		said := audit.Said{Question: q.ID, Answer: in.answer(q)}
		if said.Answer == "" {
			continue
		}
		switch {
		case said.Answer == award.AsRead || reply.Reason != "":
		case strings.EqualFold(said.Answer, award.Exclude):
			for said.Reason == "" && !in.ended {
				said.Reason = in.prompt("Why is it set aside?")
			}
			if said.Reason == "" {
				continue
			}
		default:
			said.Reason = in.prompt("Why? (Enter for no reason)")
		}
		reply.Answers = append(reply.Answers, said)
	}
	fmt.Fprintln(in.out)
}

// letter marks an option. A number could not, since "2" may as well be meant for two days.
func letter(n int) string {
	if n >= 26 {
		return ""
	}
	return string(rune('a'+n)) + ")"
}

// answer returns one that fits the question, or "" to skip it. A letter stands for its option,
// and a bare figure goes with the only option that takes a value.
func (in *Interview) answer(q award.Question) string {
	valued := slices.DeleteFunc(slices.Clone(q.Options), func(o award.Option) bool { return !o.TakesValue() })
	for {
		typed := in.prompt("Choose a letter, or type an answer (Enter skips):")
		if n := strings.Index("abcdefghijklmnopqrstuvwxyz", strings.ToLower(typed)); len(typed) == 1 && n >= 0 && n < len(q.Options) {
			typed = in.complete(q, q.Options[n])
		} else if len(valued) == 1 && strings.IndexAny(typed, "0123456789") == 0 {
			typed = valued[0].With(typed)
		}
		if typed == "" {
			return ""
		}
		err := q.Check(typed)
		if err == nil {
			return typed
		}
		fmt.Fprintln(in.out, Lines(err.Error()))
	}
}

// complete asks for the value that an option has a word in capitals for.
func (in *Interview) complete(q award.Question, option award.Option) string {
	kind, word, _ := strings.Cut(option.Answer, ":")
	if !option.TakesValue() {
		return option.Answer
	}
	if kind == award.ForItem {
		printf(in.out, "The items are %s.\n", strings.Join(listed(q.Items), ", "))
	}
	return option.With(in.prompt("The " + strings.ToLower(strings.TrimSuffix(word, "%")) + ":"))
}
