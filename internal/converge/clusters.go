package converge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Clusters returns the names of the clusters that the broker knows.
func (s *Session) Clusters(ctx context.Context) ([]string, error) {
	names, err := pulsar.Get[[]string](ctx, s.slow(), pulsar.Path("clusters"))
	return slices.DeleteFunc(names, func(name string) bool { return name == "global" }), err
}

// ErrNoClusterName is LocalCluster's error for a role that may not ask.
var ErrNoClusterName = reason.New(v1alpha1.ReasonConfigUnusable, "only a superuser can ask which cluster is the local one; set clusterName in the config")

// LocalCluster returns the name of the cluster that the session talks to.
func (s *Session) LocalCluster(ctx context.Context) (string, error) {
	if s.ClusterName != "" {
		return s.ClusterName, nil
	}
	names, err := s.Clusters(ctx)
	if pulsar.IsForbidden(err) {
		return "", ErrNoClusterName
	} else if err != nil {
		return "", err
	}
	if len(names) == 1 {
		return names[0], nil
	}
	settings, err := pulsar.Get[struct {
		ClusterName string `json:"clusterName"`
	}](ctx, s.slow(), pulsar.Path("brokers", "configuration", "runtime"))
	if pulsar.IsForbidden(err) || err == nil && settings.ClusterName == "" {
		return "", ErrNoClusterName
	}
	return settings.ClusterName, err
}

// slow reads what hardly ever changes: while polling, once for the whole namespace.
func (s *Session) slow() pulsar.Reader {
	if s.polling {
		return sharedReader{s.Snapshot}
	}
	return s
}

type sharedReader struct{ *Snapshot }

func (r sharedReader) Read(ctx context.Context, path string) ([]byte, error) {
	return r.shared(ctx, path)
}

// guardClusters refuses a list that drops a cluster, unless that is asked for and the cluster is not the local one.
func (c *comparison) guardClusters(ctx context.Context, row *policy.Row) error {
	wanted, found := c.wanted[row.Name], c.found[row.Name]
	if row.Name != policy.ReplicationRow && row.Name != policy.AllowedRow || wanted == "" || wanted == found {
		return nil
	}
	if found == "" && c.target.Topic != "" && !c.Owned.Has(row.Name) {
		// A topic's first list replaces that of its namespace.
		var err error
		if found, err = c.session.policy(ctx, policy.Namespace.Row(row.Name), c.target.InNamespace(), ""); err != nil {
			return fmt.Errorf("%s: %w", row.Name, err)
		}
	}
	dropped := slices.DeleteFunc(found.List(), func(cluster string) bool { return slices.Contains(wanted.List(), cluster) })
	local, err := c.session.LocalCluster(ctx)
	switch {
	case err == nil && !slices.Contains(wanted.List(), local):
		return reason.New(v1alpha1.ReasonClusterRemovalBlocked, "%s: must keep the local cluster %s, which would otherwise delete its topics", row.Name, local)
	case len(dropped) == 0:
		return nil
	case !c.mayDrop:
		return reason.New(v1alpha1.ReasonClusterRemovalBlocked,
			"%s: dropping %s can delete the topics there, and messages not yet replicated; set allowClusterRemoval: true to do it", row.Name, strings.Join(dropped, ", "))
	case err != nil:
		return fmt.Errorf("%s: %w", row.Name, err)
	}
	return nil
}
