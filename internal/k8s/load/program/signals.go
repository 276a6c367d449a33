package program

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// holdSignals calls stop in place of letting a signal end the process. release lets that signal through, and returns
// it if the process lives on, as one with a handler of its own does.
func holdSignals(stop func()) (release func() os.Signal) {
	signals, held := make(chan os.Signal, 1), make(chan os.Signal, 1)
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(ending) {
			signal.Notify(signals, ending)
		}
	}
	go func() {
		held <- <-signals
		stop()
	}()
	return func() os.Signal {
		signal.Stop(signals)
		close(signals)
		caught := <-held
		if caught == nil {
			return nil
		}
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(caught) == nil {
			time.Sleep(time.Second) // It arrives on another thread, or once the other runs have cleaned up too.
		}
		return caught
	}
}
