package testenv

import (
	"os/exec"
	"strconv"
)

// PublishScalable stores n messages in the scalable topic tenant/namespace/topic. It runs Pulsar 5's
// Java client, since no other can reach such a topic.
func (a Admin) PublishScalable(topic string, n int) {
	a.t.Helper()
	source := Path(a.t, "internal", "testenv", "scalable", "Publish.java")
	command := java(a.t, TempDir(a.t), source, a.pulsar.ServiceURL, "topic://"+topic, strconv.Itoa(n))
	Output(a.t, exec.Command(command[0], command[1:]...))
}
