package tftest_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
)

// recorder is a test that keeps its failure instead of reporting it.
type recorder struct {
	testing.TB
	message string
	stopped bool
}

func (r *recorder) Errorf(format string, args ...any) { r.message += fmt.Sprintf(format, args...) }

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	r.stopped = true
	runtime.Goexit()
}

func record(t *testing.T, run func(testing.TB)) *recorder {
	r := &recorder{TB: t}
	done := make(chan struct{})
	go func() {
		defer close(done)
		run(r)
	}()
	<-done
	return r
}

// failure returns the message of an assertion that must fail and let the test go on.
func failure(t *testing.T, assertion func(testing.TB) bool) string {
	t.Helper()
	r := record(t, func(inner testing.TB) { assert.False(t, assertion(inner), "the assertion's result") })
	assert.False(t, r.stopped, "an assertion must not stop the test")
	return r.message
}

// stop returns the message of a call that must stop the test.
func stop(t *testing.T, call func(testing.TB)) string {
	t.Helper()
	r := record(t, call)
	assert.True(t, r.stopped, "the call should stop the test")
	return r.message
}
