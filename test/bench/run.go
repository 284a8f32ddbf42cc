package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	// samples is how many topics are edited in a step, or changed by hand.
	samples = 5
	// How many polls a step waits for rest, or for a repair.
	restPatience, driftPatience = 6, 3
)

// A run takes one subject through every step at one size, on servers of its own.
type run struct {
	subject  *subject
	workload workload
	t        *scope

	kube      *testenv.Kubernetes
	broker    *testenv.Pulsar
	resources *resources
	log       *callLog
	process   *testenv.Process
	pprof     string

	results
}

func (r *run) title() string { return fmt.Sprintf("%s, %d", r.subject.name, r.workload) }

// A step is what a stretch of a run cost.
type step struct {
	span
	calls
	cpu cpu
}

func (s step) took() time.Duration { return s.to.Sub(s.from) }

// measure runs f as a step.
func (r *run) measure(f func()) step {
	calls, cpu, from := r.log.count(), r.cpu(), time.Now()
	f()
	return step{span{from, time.Now()}, r.log.count().minus(calls), r.cpu().minus(cpu)}
}

func (r *run) prepare() {
	r.kube = testenv.StartKubernetes(r.t)
	r.broker = r.workload.startBroker(r.t)
	r.log = follow(r.t, r.broker)
	r.subject.install(r)
	r.resources = apply(r.t, r.kube, r.subject, r.workload)
}

// create starts the subject with every resource already applied, and stops it once all are Ready.
func (r *run) create(floor time.Duration) {
	r.floor, r.floorLoad = floor, loadAverage(r.t)
	var ready time.Time
	var saved func()
	r.creation = r.measure(func() {
		r.process = r.subject.start(r)
		saved = r.profileCPU("create", floor)
		ready = r.resources.allReady(r.workload)
	})
	r.untilReady, r.createLoad = ready.Sub(r.creation.from), loadAverage(r.t)
	r.t.Logf("%s: Ready in %s, with a floor of %s", r.title(), seconds(r.untilReady), seconds(floor))
	saved()
	r.workload.verify(r.broker.Admin(r.t))

	r.peak = peakMemory(r.t, r.process)
	r.process.Stop()
	r.process, r.creation.to = nil, time.Now() // Events are written a little late.
}

func (r *run) export() {
	if r.subject != provider || !*export {
		return
	}
	var manifests string
	manifests, r.exportTime, r.exportPeak = timeCommand(r.t, exec.Command(testenv.Build(r.t, cliPackage), "export", "--url", r.broker.URL, "--rate=100000", tenant))
	if n := strings.Count(manifests, "\nkind: Topic\n"); n != int(r.workload) {
		r.t.Errorf("export gave %d of %d topics", n, r.workload)
	}
}

// restart starts the subject again, and edits topics once its first pass is under way, and after it.
func (r *run) restart() {
	read := func(n int) {
		// The operator reads nothing, so no pass of its can be seen.
		if r.subject != provider {
			return
		}
		testenv.Within(r.t, time.Hour, func() error {
			if r.log.count(); len(r.log.read) < n {
				return fmt.Errorf("%d of %d topics were read", len(r.log.read), n)
			}
			return nil
		})
	}
	r.log.count()
	clear(r.log.read)
	r.firstPass = r.measure(func() {
		r.process = r.subject.start(r)
		read(1)
		r.earlyEdits = r.edit(1)
		read(int(r.workload))
	})
	r.editing = r.measure(func() { r.edits = r.edit(2) })
}

// edit raises maxConsumers on some topics, one after the other.
func (r *run) edit(by int) (took []time.Duration) {
	for i := range samples {
		which, value := r.workload.spread(i, samples), fmt.Sprint(20+by)
		took = append(took, r.resources.edit(which, `"maxConsumers": `+value))
		r.broker.Admin(r.t).Expect(which.path()+"/maxConsumers", value)
	}
	return took
}

// rest measures the first whole poll in which no single topic is read, or else the last that it waited for.
func (r *run) rest() {
	type sample struct {
		at time.Time
		calls
		cpu float64
	}
	const parts = 12
	var history []sample
	for tick := time.Tick(*poll / parts); ; <-tick {
		now := sample{time.Now(), r.log.count(), cpuSeconds(r.t, r.process)}
		if history = append(history, now); len(history) <= parts {
			continue
		}
		then := history[len(history)-1-parts]
		r.resting = step{span{then.at, now.at}, now.minus(then.calls), cpu{subject: now.cpu - then.cpu}}
		if r.resting.topicReads == 0 || len(history) > restPatience*parts {
			r.settling = step{span: span{r.firstPass.from, then.at}, calls: then.minus(history[0].calls)}
			return
		}
	}
}

// drift changes a policy by hand on some topics, and waits until the broker has the declared value again.
func (r *run) drift() {
	admin, start := r.broker.Admin(r.t), time.Now()
	var drifted []string
	for i := range samples {
		drifted = append(drifted, (r.workload.spread(i, samples)+1).path()+"/maxProducers")
		admin.Post(drifted[i], "99")
	}
	defer r.profileCPU("poll", *poll)()
	for tick := time.Tick(time.Second); len(drifted) > 0 && time.Since(start) < driftPatience**poll; <-tick {
		drifted = slices.DeleteFunc(drifted, func(path string) bool { return admin.Get(path) == "10" })
		r.untilRepair = time.Since(start)
	}
	r.unrepaired = len(drifted)
}

func (r *run) finish() {
	r.peak = max(r.peak, peakMemory(r.t, r.process))
	r.profile("heap", "heap?gc=1")
	audit := r.kube.Requests(r.t)
	r.createAPIWrites = r.creation.apiWrites(audit)
	r.restartAPIWrites = r.settling.apiWrites(audit)
	r.restAPIWrites = r.resting.apiWrites(audit)
}
