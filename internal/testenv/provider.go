package testenv

import (
	"fmt"
	"net/http"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// raceDetector is whether this program, and so each command that it builds, has the race detector.
var raceDetector bool

var built = struct {
	sync.Mutex
	binaries map[string]string
}{binaries: map[string]string{}}

// Build compiles a command of this module, such as ./cmd/provider, once a run, and returns its path.
func Build(t T, pkg string) string {
	t.Helper()
	built.Lock()
	defer built.Unlock()
	if built.binaries[pkg] == "" {
		binary := Path(t, "_output", "test", path.Base(pkg))
		cmd := exec.Command("go", "build", "-ldflags=-w", "-race="+strconv.FormatBool(raceDetector), "-o", binary, pkg)
		cmd.Dir = Path(t)
		if raceDetector {
			cmd.Env = append(cmd.Environ(), "CGO_ENABLED=1")
		}
		Output(t, cmd)
		built.binaries[pkg] = binary
	}
	return built.binaries[pkg]
}

// A Provider is the provider's binary, running as a process.
type Provider struct {
	*Process

	metricsURL string
}

// StartProvider builds the provider and runs it with these flags. A data race,
// a panic or a Secret in its log fails t.
func StartProvider(t T, kubeconfig string, flags ...string) *Provider {
	t.Helper()
	return StartProviderBinary(t, Build(t, "./cmd/provider"), kubeconfig, flags...)
}

// StartProviderBinary is StartProvider for a binary that is already built.
func StartProviderBinary(t T, binary, kubeconfig string, flags ...string) *Provider {
	t.Helper()
	port := FreePort(t)
	p := &Provider{metricsURL: "http://" + loopback(port) + "/metrics"}
	p.Process = StartProcess(t, Command{
		Name: "provider",
		Args: slices.Concat([]string{binary, "--metrics-bind-address=" + loopback(port), "--health-probe-bind-address=0"}, flags),
		// The tests may run in a pod, but the provider is not in it.
		Env:   []string{"KUBECONFIG=" + kubeconfig, "KUBERNETES_SERVICE_HOST=", "POD_NAMESPACE="},
		Ready: listening(port),
	})
	t.Cleanup(func() {
		p.Kill()
		log := p.Log(t)
		for _, fault := range []string{"WARNING: DATA RACE", "Observed a panic", "\npanic: "} {
			if at := strings.Index(log, fault); at >= 0 {
				t.Errorf("%s has:\n%.6000s", p.LogFile, log[at:])
			}
		}
		checkNoSecret(t, p.LogFile, log)
	})
	return p
}

// Metrics is the provider's metrics page.
func (p *Provider) Metrics(t T) string {
	t.Helper()
	reply, err := send(http.MethodGet, p.metricsURL, "", "")
	Check(t, err)
	return reply.Body
}

// Metric adds up the series of a metric that have all these labels, each written as name="value".
func (p *Provider) Metric(t T, name string, labels ...string) float64 {
	t.Helper()
	var sum float64
	for line := range strings.Lines(p.Metrics(t)) {
		lacks := func(label string) bool { return !strings.Contains(line, label) }
		if !strings.HasPrefix(line, name+"{") && !strings.HasPrefix(line, name+" ") || slices.ContainsFunc(labels, lacks) {
			continue
		}
		var value float64
		_, err := fmt.Sscan(line[strings.LastIndex(line, " "):], &value)
		Check(t, err)
		sum += value
	}
	return sum
}
