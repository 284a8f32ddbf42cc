package testenv

import (
	"maps"
	"os/exec"
	"slices"
	"strconv"
)

// StartCluster starts one cluster of two brokers, with ZooKeeper and a bookie.
func StartCluster(t T, o PulsarOptions) [2]*Pulsar {
	t.Helper()
	zookeeper := startZooKeeper(t)
	keys := newSecurity(t, o)
	var brokers [2]*Pulsar
	for i := range brokers {
		p, conf := newBroker(t, o, keys)
		if i == 0 {
			setup := java(t, p.dir, "org.apache.pulsar.PulsarClusterMetadataSetup", "--cluster", p.Cluster,
				"--metadata-store", "zk:"+zookeeper, "--configuration-store", "zk:"+zookeeper,
				"--web-service-url", p.URL, "--broker-service-url", p.ServiceURL)
			Output(t, exec.Command(setup[0], setup[1:]...))
			startBookie(t, zookeeper)
		}
		conf["metadataStoreUrl"] = "zk:" + zookeeper
		conf["metadataStoreSessionTimeoutMillis"] = sessionTimeout
		maps.Copy(conf, o.Conf)
		p.launch(t, p.ready, slices.Concat(o.JVM, []string{"org.apache.pulsar.PulsarBrokerStarter", "--broker-conf", conf.write(t, p.dir)}))
		brokers[i] = p
	}
	for _, p := range brokers {
		p.await(t)
	}
	brokers[0].Admin(t).WaitFor("brokers/health", "ok")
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
	StartProcess(t, Command{
		Name:  "bookie",
		Args:  java(t, dir, "org.apache.bookkeeper.server.Main", "--conf", conf.write(t, dir)),
		Dir:   dir,
		Ready: listening(port),
	})
}
