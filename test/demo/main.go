// The demo command takes a pool through its whole cycle on the local test bed, and says what happens.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

func main() {
	keep := flag.Bool("keep", false, "Leave the test bed up, with the pool bound, until interrupted.")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, *keep)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, keep bool) error {
	dir, err := os.MkdirTemp("", "scalerbinding-demo-")
	if err != nil {
		return err
	}
	if err := perform(ctx, dir, keep); err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		return fmt.Errorf("%w (the logs are in %s)", err, dir)
	}
	return os.RemoveAll(dir)
}

func perform(ctx context.Context, dir string, keep bool) error {
	bed, err := testbed.Start(ctx, dir, heading)
	if err != nil {
		return err
	}
	defer bed.Stop()
	s := &story{bed: bed}
	steps := []func(context.Context) error{s.prepare, s.bind, s.cycle, s.handBack}
	if keep {
		steps = append(steps, s.stay)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

var began = time.Now()

func heading(text string) {
	elapsed := int(time.Since(began).Seconds())
	fmt.Printf("\n==> [%d:%02d] %s\n", elapsed/60, elapsed%60, text)
}
