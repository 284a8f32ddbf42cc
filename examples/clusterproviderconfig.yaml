# How to reach Pulsar. Resources that name no config use the one called "default".
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  webServiceURL: http://pulsar-broker.pulsar:8080
  changeGuard: Messages # an edit that would lose a stored message waits until it is accepted
  # Who may use this config, and for what. One empty rule lets everyone do everything.
  allow:
    - {}
---
# A config for teams. A Kubernetes namespace with this label may manage the
# Pulsar namespace of its own name, and nothing else.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: self-service
spec:
  webServiceURL: http://pulsar-broker.pulsar:8080
  changeGuard: Messages
  deletionDelay: 1h # time to undo a mistaken delete
  allow:
    - namespaceSelector:
        matchLabels:
          pulsar: self-service
      pulsarNamespaces: ["acme/{namespace}"]
      kinds: [Namespace, Topic, Grant, Subscription]
      limits:
        max: {partitions: 16, retentionTime: 7d, retentionSize: 50Gi}
        deny: [bookieAffinityGroup, resourceGroup]
        topicName: "[a-z0-9-]+"
        total: {topics: 50, partitions: 200} # for each Kubernetes namespace
