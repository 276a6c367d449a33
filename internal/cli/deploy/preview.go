package deploy

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/kubesynth/kubesynth/internal/cli/check"
)

// Preview reports what a deploy of one stack would do, and changes nothing.
func Preview(ctx context.Context, app *check.App, opened *check.Stack, notices io.Writer) (*check.Report, error) {
	c := &command{console: newConsole(strings.NewReader(""), notices)}
	c.use(app)
	s, err := newStack(c, opened, false)
	if err != nil {
		return nil, err
	}
	end, err := s.begin()
	if err != nil {
		return nil, err
	}
	defer end()
	p, err := s.settle(ctx)
	if stopped, isStopped := errors.AsType[*check.Stopped](err); isStopped {
		return stopped.Report, err
	} else if err != nil {
		return nil, err
	}
	report, err := s.review(ctx, p, notices)
	if err != nil {
		return nil, err
	}
	return report, report.Err()
}
