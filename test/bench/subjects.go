package main

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	providerPackage = "./cmd/provider"
	cliPackage      = "./cmd/pulsar-crossplane"
	kubeNamespace   = "default"
)

// A subject is a controller to measure.
type subject struct {
	name   string
	topics schema.GroupVersionResource
	kind   string
	// spec is that of a topic, with %s for its full name and then for its fields.
	spec string
	// edit is a merge patch, with %s for a field.
	edit string
	// install adds the CRDs, and the connection to a broker.
	install func(*run)
	start   func(*run) *testenv.Process
}

var provider = &subject{
	name:   "Provider",
	topics: schema.GroupVersionResource{Group: testenv.Group, Version: "v1alpha1", Resource: "topics"},
	kind:   "Topic",
	spec:   `{"forProvider": {"name": "persistent://%s", %s}}`,
	edit:   `{"spec": {"forProvider": {%s}}}`,
	install: func(r *run) {
		r.kube.InstallCRDs(r.t)
		r.kube.In(r.t, kubeNamespace).DefaultConfig(r.broker)
	},
	start: func(r *run) *testenv.Process {
		flags := []string{"--poll=" + poll.String()}
		if *profiles != "" {
			r.pprof = fmt.Sprint("127.0.0.1:", testenv.FreePort(r.t))
			flags = append(flags, "--pprof-bind-address="+r.pprof)
		}
		return testenv.StartProvider(r.t, r.kube.ProviderKubeconfig, flags...).Process
	},
}

var operator = &subject{
	name:   "Operator",
	topics: schema.GroupVersionResource{Group: "resource.streamnative.io", Version: "v1alpha1", Resource: "pulsartopics"},
	kind:   "PulsarTopic",
	spec:   `{"connectionRef": {"name": "pulsar"}, "name": "persistent://%s", %s}`,
	edit:   `{"spec": {%s}}`,
	install: func(r *run) {
		_, err := envtest.InstallCRDs(r.kube.Config, envtest.CRDInstallOptions{Paths: []string{*operatorCRDs}, MaxTime: testenv.Patience})
		testenv.Check(r.t, err)
		r.kube.In(r.t, kubeNamespace).Apply(`{apiVersion: resource.streamnative.io/v1alpha1, kind: PulsarConnection,
			metadata: {name: pulsar}, spec: {adminServiceURL: "` + r.broker.URL + `"}}`)
	},
	start: func(r *run) *testenv.Process {
		return testenv.StartProcess(r.t, testenv.Command{
			Name: "operator",
			Args: []string{*operatorPath, "--metrics-bind-address=0", "--health-probe-bind-address=0"},
			Env:  []string{"KUBECONFIG=" + r.kube.ProviderKubeconfig},
		})
	},
}
