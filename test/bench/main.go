// Command bench runs the provider against a real API server and broker, and prints what that cost.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const providerSizes = "500,1000,10000"

var (
	sizes        = flag.String("sizes", "", "The numbers of topics or resources, each a multiple of 100, in rising order. The provider's default is "+providerSizes+".")
	only         = flag.String("step", "", "Measure pulsar-crossplane and not the provider: files, diff or audit.")
	findings     = flag.String("findings", "undeclared,backlog,quota,refusing,unused", "What the step audit looks for.")
	poll         = flag.Duration("poll", time.Minute, "The provider's --poll.")
	profiles     = flag.String("profiles", "", "A folder for CPU and heap profiles of the provider.")
	export       = flag.Bool("export", true, "Time pulsar-crossplane export too.")
	operatorPath = flag.String("operator", "", "A built StreamNative operator, to run at the first size too.")
	operatorCRDs = flag.String("operator-crds", "", "The folder of its CRDs.")
)

func main() {
	flag.Parse()
	testenv.Run(func(t testenv.T) {
		if step, found := commandSteps[*only]; found {
			step.run(t, parseSizes(t, step.sizes))
			return
		} else if *only != "" {
			t.Fatalf("-step: %q must be files, diff or audit", *only)
		}
		runs := plan(t)
		testenv.Build(t, providerPackage)
		testenv.Build(t, cliPackage)

		// A run ends by waiting minutes for polls. The next one sets up meanwhile, and times nothing until then.
		var waiting sync.WaitGroup
		floors := map[workload]time.Duration{}
		for _, r := range runs {
			t.Logf("%s: starting", r.title())
			r.t = newScope(t)
			r.prepare()
			waiting.Wait()
			if floors[r.workload] == 0 {
				floors[r.workload] = r.workload.floor(t)
			}
			r.create(floors[r.workload])
			r.export()
			r.restart()
			waiting.Go(func() {
				defer r.t.close()
				r.rest()
				r.drift()
				r.finish()
				t.Logf("\n%s", table(r))
			})
		}
		waiting.Wait()
		if !t.Failed() {
			fmt.Print(table(runs...))
		}
	})
}

func parseSizes(t testenv.T, defaults string) (all []int) {
	for size := range strings.SplitSeq(cmp.Or(*sizes, defaults), ",") {
		n, err := strconv.Atoi(size)
		if err != nil || n <= 0 || n%perNamespace != 0 {
			t.Fatalf("-sizes: %q is not a positive multiple of %d", size, perNamespace)
		}
		all = append(all, n)
	}
	return all
}

func plan(t testenv.T) (runs []*run) {
	for _, topics := range parseSizes(t, providerSizes) {
		runs = append(runs, &run{subject: provider, workload: workload(topics)})
	}
	if *operatorPath == "" && *operatorCRDs == "" {
		return runs
	}
	for _, path := range []string{*operatorPath, *operatorCRDs} {
		if _, err := os.Stat(path); err != nil {
			t.Fatalf("-operator and -operator-crds must both exist: %v", err)
		}
	}
	return append([]*run{{subject: operator, workload: runs[0].workload}}, runs...)
}

// A scope is a T whose servers can be stopped before the program ends.
type scope struct {
	testenv.T

	mu       sync.Mutex
	cleanups []func()
}

func newScope(t testenv.T) *scope {
	s := &scope{T: t}
	t.Cleanup(s.close)
	return s
}

func (s *scope) Cleanup(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups = append(s.cleanups, f)
}

func (s *scope) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.cleanups {
		defer f()
	}
	s.cleanups = nil
}
