package testbed

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const startTimeout = 2 * time.Minute

// Root returns the repository's folder, or a path in it.
func Root(parts ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, parts...)...)
}

// Tool returns the path of a program that `make testbed` installs. MANAGER_BIN names another build of the manager.
func Tool(name string) (string, error) {
	if other := os.Getenv("MANAGER_BIN"); other != "" && name == "manager" {
		return other, nil
	}
	folders := []string{Root("bin", "tools", "kubernetes", "bin"), Root("bin", "tools"), Root("bin")}
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		folders = append([]string{assets}, folders...)
	}
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed; run `make build testbed`", name)
}

// Process is a program that the test bed started.
type Process struct {
	// Log is the file that holds its output.
	Log string
	// Address is where it listens, if it is a server.
	Address string
	command *exec.Cmd
	exited  chan struct{}
}

// startProcess gives the program only the variables in env, so that it cannot pick up anyone's real credentials.
func startProcess(log, path string, args, env []string) (*Process, error) {
	output, err := os.OpenFile(log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	p := &Process{Log: log, command: exec.Command(path, args...), exited: make(chan struct{})}
	p.command.Env = append([]string{"HOME=" + filepath.Dir(log), "PATH=" + os.Getenv("PATH")}, env...)
	p.command.Stdout, p.command.Stderr = output, output
	if err := p.command.Start(); err != nil {
		return nil, errors.Join(err, output.Close())
	}
	go func() {
		_ = p.command.Wait()
		_ = output.Close()
		close(p.exited)
	}()
	return p, nil
}

// startServer starts an installed program and waits until it listens on address.
func startServer(ctx context.Context, dir, name, address string, args, env []string) (*Process, error) {
	path, err := Tool(name)
	if err != nil {
		return nil, err
	}
	p, err := startProcess(filepath.Join(dir, name+".log"), path, args, env)
	if err != nil {
		return nil, err
	}
	p.Address = address
	err = poll(ctx, func(context.Context) (bool, error) {
		if !p.Running() {
			return false, errors.New("it exited")
		}
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil, nil
	})
	if err != nil {
		p.Kill()
		output, _ := os.ReadFile(p.Log)
		return nil, fmt.Errorf("starting %s: %w\n%s", name, err, output[max(0, len(output)-4000):])
	}
	return p, nil
}

// Running reports whether the program has not exited.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// PID is the program's process id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Stop asks the program to exit, and kills it if it does not.
func (p *Process) Stop() {
	_ = p.command.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(10 * time.Second):
		p.Kill()
	}
}

// Signal sends the program a signal.
func (p *Process) Signal(signal os.Signal) error { return p.command.Process.Signal(signal) }

// Kill ends the program with no warning.
func (p *Process) Kill() {
	_ = p.command.Process.Kill()
	<-p.exited
}

func poll(ctx context.Context, done wait.ConditionWithContextFunc) error {
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, startTimeout, true, done)
}

// repeat calls round five times a second, until the function that it returns is called.
func repeat(round func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var loop sync.WaitGroup
	loop.Go(func() { wait.NonSlidingUntilWithContext(ctx, round, 200*time.Millisecond) })
	return func() {
		cancel()
		loop.Wait()
	}
}

// cleanups end what was started, the newest first.
type cleanups struct {
	mu    sync.Mutex
	steps []func()
}

func (c *cleanups) onStop(step func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.steps = append(c.steps, step)
}

func (c *cleanups) cleanUp() {
	for _, step := range slices.Backward(c.steps) {
		step()
	}
}
