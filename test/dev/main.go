// Command dev starts Kubernetes, a broker and the provider, and leaves them running for a person to use.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/crossplane"
)

const poll = "--poll=10s"

func main() {
	platform := flag.Bool("platform", false, "also run Crossplane, and install the provider and the Configuration on it")
	flag.Parse()
	testenv.Run(func(t testenv.T) {
		fmt.Println("Starting Pulsar, Kubernetes and the provider.")
		if pulsar := broker(t); *platform {
			explain(t, startPlatform(t, pulsar),
				"kubectl apply -f examples/tenant.yaml -f configuration/examples/teamspace.yaml -f configuration/examples/eventstream.yaml",
				"kubectl get teamspaces,eventstreams")
		} else {
			explain(t, testenv.StartStack(t, pulsar, poll), "kubectl apply -f examples/tenant.yaml -f examples/namespace.yaml -f examples/topic.yaml")
		}
		select {}
	})
}

func broker(t testenv.T) *testenv.Pulsar {
	if url := os.Getenv("PULSAR_URL"); url != "" {
		return testenv.PulsarAt(t, url)
	}
	return testenv.StartPulsar(t, testenv.PulsarOptions{})
}

// startPlatform is StartStack, but the CRDs come from the packages, as they would in a real cluster.
func startPlatform(t testenv.T, pulsar *testenv.Pulsar) *testenv.Stack {
	const version = "v0.0.1"
	kube := testenv.StartKubernetes(t)
	fmt.Println("Starting Crossplane, and building and installing both packages.")
	core := crossplane.Start(t, kube)
	core.Publish(t, testenv.Path(t), version)
	core.InstallProvider(t, version)
	core.Activate(t, "*")
	core.InstallConfiguration(t, version)
	kube.Kubectl(t, "wait", "managedresourcedefinitions", "--all", "--for=condition=Established", "--timeout="+testenv.Patience.String())
	// Started last, the garbage collector knows every kind from the outset.
	kube.StartControllers(t)
	kube.In(t, "default").DefaultConfig(pulsar)
	return &testenv.Stack{Kubernetes: kube, Pulsar: pulsar, Provider: testenv.StartProvider(t, kube.ProviderKubeconfig, poll, "--debug")}
}

// explain prints the commands that a person needs to get started.
func explain(t testenv.T, stack *testenv.Stack, try ...string) {
	fmt.Print("\nReady. The default ClusterProviderConfig points at the broker. Ctrl-C stops everything.\nIn another shell, in this folder:\n\n")
	// An alias, since kubectl's folder also has programs that would hide the user's own.
	if kubectl := testenv.KubectlPath(t); filepath.IsAbs(kubectl) {
		fmt.Printf("    alias kubectl=%s\n", kubectl)
	}
	fmt.Printf("    export KUBECONFIG=%s\n", stack.Kubernetes.Kubeconfig)
	for _, command := range append(try, "kubectl get pulsar", "curl "+stack.Pulsar.URL+"/admin/v2/tenants", "tail -f "+stack.Provider.LogFile) {
		fmt.Printf("    %s\n", command)
	}
	fmt.Printf("\nClients connect to %s.\n", stack.Pulsar.ServiceURL)
}
