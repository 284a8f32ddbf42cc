package testenv

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Conf is settings of broker.conf.
type Conf map[string]string

// PulsarOptions says what a broker is like. With none it is a stock standalone,
// but for keeping idle topics.
type PulsarOptions struct {
	// Cluster is the cluster's name, "standalone" if empty.
	Cluster string
	// Conf overrides any other setting.
	Conf Conf
	// Secure demands a token or a client certificate, checks rights, and opens TLSURL.
	Secure bool
	// ServiceAccountsOf has a secure broker also accept that API server's ServiceAccount tokens for the audience
	// "pulsar". Their role is system:serviceaccount:NAMESPACE:NAME.
	ServiceAccountsOf *Kubernetes
	// Worker runs a functions worker, with package management, in a standalone.
	Worker *Worker
	// JVM has further flags for Java, which override those chosen for a fast start.
	JVM []string
}

// Pulsar is a broker. After Stop, Start brings it back with the same data and ports.
type Pulsar struct {
	*Process
	security

	Cluster    string
	URL        string // http://
	TLSURL     string // https://, on a secure broker
	ServiceURL string // pulsar://

	dir      string
	jvm, env []string
}

// PulsarAt is a broker that someone else runs. It is for make dev: tests start their own.
func PulsarAt(t T, url string) *Pulsar {
	t.Helper()
	p := &Pulsar{URL: strings.TrimSuffix(url, "/")}
	var settings struct{ ClusterName string }
	p.Admin(t).Decode("brokers/configuration/runtime", &settings)
	var cluster struct{ BrokerServiceURL string }
	p.Admin(t).Decode("clusters/"+settings.ClusterName, &cluster)
	p.Cluster, p.ServiceURL = settings.ClusterName, cluster.BrokerServiceURL
	return p
}

// StartPulsar starts a standalone: a broker, a bookie and a metadata store in one process.
func StartPulsar(t T, o PulsarOptions) *Pulsar {
	t.Helper()
	p, conf := newBroker(t, o, newSecurity(t, o))
	maps.Copy(conf, bookieConf)
	conf["allowEphemeralPorts"] = "true"
	worker, ready := []string{"--no-functions-worker"}, p.ready
	if o.Worker != nil {
		worker, ready = []string{"--functions-worker-conf", o.Worker.configure(t, p, conf)}, p.workerReady
	}
	maps.Copy(conf, o.Conf)
	p.launch(t, ready, slices.Concat(o.JVM, []string{
		"org.apache.pulsar.PulsarStandaloneStarter", "--config", conf.write(t, p.dir),
		"--no-stream-storage", "--bookkeeper-port", strconv.Itoa(FreePort(t)),
	}, worker))
	p.await(t)
	return p
}

var bookieConf = Conf{
	"allowLoopback":                     "true",
	"listeningInterface":                "lo",
	"journalSyncData":                   "false",
	"diskUsageThreshold":                "0.999",
	"diskUsageWarnThreshold":            "0.99",
	"dbStorage_writeCacheMaxSizeMb":     "32",
	"dbStorage_readAheadCacheMaxSizeMb": "16",
}

func newBroker(t T, o PulsarOptions, s security) (*Pulsar, Conf) {
	t.Helper()
	web, service := FreePort(t), FreePort(t)
	p := &Pulsar{
		security:   s,
		Cluster:    cmp.Or(o.Cluster, "standalone"),
		URL:        "http://" + loopback(web),
		ServiceURL: "pulsar://" + loopback(service),
		dir:        TempDir(t),
	}
	conf := Conf{
		"clusterName":                            p.Cluster,
		"bindAddress":                            "127.0.0.1",
		"advertisedAddress":                      "127.0.0.1",
		"webServicePort":                         strconv.Itoa(web),
		"brokerServicePort":                      strconv.Itoa(service),
		"managedLedgerDefaultEnsembleSize":       "1",
		"managedLedgerDefaultWriteQuorum":        "1",
		"managedLedgerDefaultAckQuorum":          "1",
		"loadBalancerOverrideBrokerNicSpeedGbps": "1",
		"loadBalancerSheddingEnabled":            "false",
		"brokerDeleteInactiveTopicsEnabled":      "false",
	}
	if o.Secure {
		p.secure(t, conf)
	}
	if o.ServiceAccountsOf != nil {
		p.trustServiceAccounts(t, o.ServiceAccountsOf, conf)
	}
	return p, conf
}

func (p *Pulsar) launch(t T, ready func() error, args []string) {
	t.Helper()
	p.Process = launch(t, Command{Name: "pulsar", Args: java(t, p.dir, slices.Concat(p.jvm, args)...), Env: p.env, Dir: p.dir, Ready: ready})
}

func (p *Pulsar) started() error {
	_, err := p.call(http.MethodGet, "brokers/ready", "")
	return err
}

func (p *Pulsar) ready() error {
	if err := p.started(); err != nil {
		return err
	}
	_, err := p.call(http.MethodGet, "namespaces/public/default", "")
	return err
}

func (c Conf) write(t T, dir string) (path string) {
	t.Helper()
	var b strings.Builder
	for key, value := range c {
		fmt.Fprintf(&b, "%s=%s\n", key, value)
	}
	return WriteFile(t, filepath.Join(dir, "server.conf"), b.String())
}

// Pulsar 5 logs a request as attributes, which the pattern prints as older brokers do.
const log4jConf = `
rootLogger.level = info
rootLogger.appenderRef.out.ref = out
appender.out.type = Console
appender.out.name = out
appender.out.layout.type = PatternLayout
appender.out.layout.pattern = %d{HH:mm:ss.SSS} %p %c{1} %m%notEmpty{ "%X{method} %X{uri} %X{proto}" %X{status} - "-" "%X{userAgent}"}%n%ex{20}
`

// java is the command line for a class of the broker's jars. Its flags trade peak speed for a cheap start.
func java(t T, dir string, args ...string) []string {
	t.Helper()
	command := []string{
		Java(t), "-Xms256m", "-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
		"-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote",
		"-Djava.net.preferIPv4Stack=true", "-Djava.io.tmpdir=" + dir, "-Dio.netty.leakDetection.level=disabled",
		"-Dlog4j.configurationFile=" + WriteFile(t, filepath.Join(dir, "log4j2.properties"), log4jConf),
		"--class-path", PulsarClassPath(t),
	}
	for _, pkg := range []string{
		"java.base/java.io", "java.base/java.nio", "java.base/java.util.zip", "java.base/sun.net",
		"java.base/jdk.internal.misc", "java.base/jdk.internal.platform", "java.management/sun.management",
	} {
		command = append(command, "--add-opens="+pkg+"=ALL-UNNAMED")
	}
	return append(command, args...)
}
