package deploy

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/term"
)

// A console is the one way to the user, for stacks that run side by side. On a terminal, what is under way stays at the bottom.
type console struct {
	out io.Writer
	// size is nil unless out is a terminal, and answers unless the input is one.
	size    func() (width, height int)
	answers *bufio.Reader
	// turn is held from a stack's diff until its question has been answered.
	turn sync.Mutex

	mutex sync.Mutex
	rows  []row
	drawn int
	// held has what others have said while a question is open. It is nil at any other time.
	held *strings.Builder
}

type row struct{ subject, progress string }

func terminalOf(stream any) (descriptor int, is bool) {
	file, isFile := stream.(*os.File)
	if !isFile {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd())) //nolint:gosec // A descriptor is small.
}

func newConsole(in io.Reader, out io.Writer) *console {
	c := &console{out: out}
	if _, is := terminalOf(in); is {
		c.answers = bufio.NewReader(in)
	}
	if descriptor, is := terminalOf(out); is && os.Getenv("TERM") != "dumb" {
		c.size = func() (width, height int) {
			width, height, _ = term.GetSize(descriptor)
			return max(width, 40), max(height, 10)
		}
	}
	return c
}

// print adds a line break.
func (c *console) print(text string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.write(text + "\n")
}

// show gives something's progress, which has ended unless it is pending.
func (c *console) show(subject, progress string, pending bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch at := slices.IndexFunc(c.rows, func(r row) bool { return r.subject == subject }); {
	case c.size == nil || !pending:
		c.rows = slices.DeleteFunc(c.rows, func(r row) bool { return r.subject == subject })
		c.write(subject + ": " + progress + "\n")
		return
	case at >= 0:
		c.rows[at].progress = progress
	default:
		c.rows = append(c.rows, row{subject, progress})
	}
	c.write("")
}

// forget takes away the rows whose subjects have a prefix.
func (c *console) forget(prefix string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.rows = slices.DeleteFunc(c.rows, func(r row) bool { return strings.HasPrefix(r.subject, prefix) })
	c.write("")
}

// write puts whole lines above the rows.
func (c *console) write(lines string) {
	if c.held != nil {
		c.held.WriteString(lines)
		return
	}
	text := c.erased() + lines
	if c.size != nil {
		width, height := c.size()
		for i, r := range c.rows[:min(len(c.rows), height/2)] {
			line := []rune("  " + r.subject + ": " + r.progress)
			if i == height/2-1 && len(c.rows) > height/2 {
				line = []rune(fmt.Sprintf("  and %d more", len(c.rows)-i))
			}
			text, c.drawn = text+string(line[:min(len(line), width-1)])+"\n", c.drawn+1
		}
	}
	_, _ = io.WriteString(c.out, text) // The deploy goes on if nobody listens.
}

// erased returns what takes the rows off the screen.
func (c *console) erased() (escapes string) {
	if c.drawn > 0 {
		escapes, c.drawn = fmt.Sprintf("\x1b[%dA\x1b[J", c.drawn), 0
	}
	return escapes
}

// ask returns the user's answer in lower case, which is empty after Ctrl-C or Ctrl-D.
func (c *console) ask(ctx context.Context, question string) (answer string) {
	c.mutex.Lock()
	_, _ = io.WriteString(c.out, c.erased()+question+" ")
	c.held = &strings.Builder{}
	c.mutex.Unlock()

	typed := make(chan string, 1)
	go func() {
		line, _ := c.answers.ReadString('\n')
		typed <- line
	}()
	select {
	case answer = <-typed:
	case <-ctx.Done():
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	said := "\n" + c.held.String()
	c.held = nil
	c.write(said)
	return strings.ToLower(strings.TrimSpace(answer))
}
