apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {pulsar: self-service}}
---
apiVersion: v1
kind: Namespace
metadata: {name: billing, labels: {pulsar: self-service}}
---
apiVersion: v1
kind: Secret
metadata: {name: pulsar, namespace: crossplane-system}
stringData: {token: $TOKEN}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata: {name: default}
spec:
  webServiceURL: $WEB_SERVICE_URL
  brokerServiceURL: $BROKER_SERVICE_URL
  credentials:
    token: {secretRef: {namespace: crossplane-system, name: pulsar, key: token}}
  allow:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: crossplane-system}}
      kinds: [Tenant]
    - namespaceSelector: {matchLabels: {pulsar: self-service}}
      pulsarNamespaces: ["acme/{namespace}"]
      sharedTopics: true
      limits: {total: {topics: 10, partitions: 20}}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Tenant
metadata: {name: acme, namespace: crossplane-system}
spec:
  forProvider: {}
