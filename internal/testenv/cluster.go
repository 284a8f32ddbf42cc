package testenv

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strconv"
)

// StartCluster starts one cluster of two brokers, with ZooKeeper and a bookie.
func StartCluster(t T, o PulsarOptions) [2]*Pulsar {
	t.Helper()
	zookeeper := startZooKeeper(t)
	startBookie(t, zookeeper)
	keys := newSecurity(t, o)
	var brokers [2]*Pulsar
	for i := range brokers {
		p, conf := newBroker(t, o, keys)
		conf["metadataStoreUrl"] = "zk:" + zookeeper
		conf["metadataStoreSessionTimeoutMillis"] = sessionTimeout
		maps.Copy(conf, o.Conf)
		p.launch(t, p.started, slices.Concat(o.JVM, []string{"org.apache.pulsar.PulsarBrokerStarter", "--broker-conf", conf.write(t, p.dir)}))
		brokers[i] = p
	}
	for _, p := range brokers {
		p.await(t)
	}
	// Pulsar's own set-up tool would do this, but it needs DistributedLog, which nothing else here does.
	first, admin := brokers[0], brokers[0].Admin(t)
	admin.Put("clusters/"+first.Cluster, fmt.Sprintf(`{"serviceUrl": %q, "brokerServiceUrl": %q}`, first.URL, first.ServiceURL))
	admin.CreateNamespace("public/default")
	admin.WaitFor("brokers/health", "ok")
	return brokers
}

// sessionTimeout, in milliseconds, lets a server on a busy machine keep its ZooKeeper session.
const sessionTimeout = "60000"

func startZooKeeper(t T) (address string) {
	t.Helper()
	dir, port := TempDir(t), FreePort(t)
	conf := Conf{
		"dataDir":            dir,
		"clientPort":         strconv.Itoa(port),
		"clientPortAddress":  "127.0.0.1",
		"maxSessionTimeout":  sessionTimeout,
		"admin.enableServer": "false",
		"forceSync":          "no",
	}
	StartProcess(t, Command{
		Name:  "zookeeper",
		Args:  java(t, dir, "org.apache.zookeeper.server.ZooKeeperServerMain", conf.write(t, dir)),
		Dir:   dir,
		Ready: listening(port),
	})
	return loopback(port)
}

func startBookie(t T, zookeeper string) {
	t.Helper()
	dir, port := TempDir(t), FreePort(t)
	conf := Conf{
		"bookiePort":         strconv.Itoa(port),
		"advertisedAddress":  "127.0.0.1",
		"metadataServiceUri": "zk+null://" + zookeeper + "/ledgers",
		"zkTimeout":          sessionTimeout,
		"journalDirectories": dir + "/journal",
		"ledgerDirectories":  dir + "/ledgers",
	}
	maps.Copy(conf, bookieConf)
	format := java(t, dir, "org.apache.bookkeeper.bookie.BookieShell", "-conf", conf.write(t, dir), "initnewcluster")
	Output(t, exec.Command(format[0], format[1:]...))
	StartProcess(t, Command{
		Name:  "bookie",
		Args:  java(t, dir, "org.apache.bookkeeper.server.Main", "--conf", conf.write(t, dir)),
		Dir:   dir,
		Ready: listening(port),
	})
}
