package converge

import "testing"

func TestAConfigurationStoreCountsAsSharedUnlessItIsTheClustersOwn(t *testing.T) {
	for name, c := range map[string]struct {
		settings map[string]string
		own      bool
	}{
		"not readable":  {nil, false},
		"not set":       {map[string]string{"metadataStoreUrl": "zk:east"}, true},
		"the same":      {map[string]string{"metadataStoreUrl": "zk:east", "configurationMetadataStoreUrl": "zk:east"}, true},
		"another":       {map[string]string{"metadataStoreUrl": "zk:east", "configurationMetadataStoreUrl": "zk:all"}, false},
		"the old names": {map[string]string{"zookeeperServers": "east", "configurationStoreServers": "all"}, false},
		"synchronised":  {map[string]string{"metadataStoreUrl": "zk:east", "configurationMetadataSyncEventTopic": "sync"}, false},
	} {
		if got := ownStore(c.settings); got != c.own {
			t.Errorf("%s: %t", name, got)
		}
	}
}
