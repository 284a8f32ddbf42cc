package main

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
	"k8s.io/client-go/discovery"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const mebibyte = 1 << 20

// cpu is the CPU seconds that each process has used.
type cpu struct{ subject, broker, apiServer float64 }

func (c cpu) minus(o cpu) cpu {
	return cpu{c.subject - o.subject, c.broker - o.broker, c.apiServer - o.apiServer}
}

func (r *run) cpu() cpu {
	return cpu{cpuSeconds(r.t, r.process), cpuSeconds(r.t, r.broker.Process), apiServerSeconds(r.t, r.kube)}
}

func proc(t testenv.T, p *testenv.Process) procfs.Proc {
	found, err := procfs.NewProc(p.PID())
	testenv.Check(t, err)
	return found
}

func cpuSeconds(t testenv.T, p *testenv.Process) float64 {
	if p == nil {
		return 0
	}
	stat, err := proc(t, p).Stat()
	testenv.Check(t, err)
	return stat.CPUTime()
}

func apiServerSeconds(t testenv.T, kube *testenv.Kubernetes) float64 {
	client, err := discovery.NewDiscoveryClientForConfig(kube.Config)
	testenv.Check(t, err)
	page, err := client.RESTClient().Get().AbsPath("/metrics").DoRaw(context.Background())
	testenv.Check(t, err)
	_, after, _ := strings.Cut(string(page), "\nprocess_cpu_seconds_total ")
	value, _, _ := strings.Cut(after, "\n")
	seconds, err := strconv.ParseFloat(value, 64)
	testenv.Check(t, err)
	return seconds
}

// peakMemory is the highest resident size of a process so far, in bytes.
func peakMemory(t testenv.T, p *testenv.Process) uint64 {
	status, err := proc(t, p).NewStatus()
	testenv.Check(t, err)
	return status.VmHWM
}

func loadAverage(t testenv.T) float64 {
	fs, err := procfs.NewDefaultFS()
	testenv.Check(t, err)
	load, err := fs.LoadAvg()
	testenv.Check(t, err)
	return load.Load1
}

// timeCommand runs a command, and returns its output, how long it took and its peak memory in bytes.
func timeCommand(t testenv.T, cmd *exec.Cmd) (string, time.Duration, uint64) {
	start := time.Now()
	out := testenv.Output(t, cmd)
	return out, time.Since(start), uint64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) << 10
}

// profile saves a profile of the provider, if profiles were asked for.
func (r *run) profile(step, path string) {
	if r.pprof == "" {
		return
	}
	response, err := bare.Get("http://" + r.pprof + "/debug/pprof/" + path)
	testenv.Check(r.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testenv.Check(r.t, err)
	testenv.WriteFile(r.t, filepath.Join(*profiles, fmt.Sprintf("%s-%d.pprof", step, r.workload)), string(body))
}

// profileCPU returns a function that waits until the profile is saved.
func (r *run) profileCPU(step string, d time.Duration) (wait func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		r.profile(step, fmt.Sprintf("profile?seconds=%.0f", min(max(d, time.Second), time.Minute).Seconds()))
	}()
	return func() { <-done }
}
