# The cluster east, replicating acme/shop to west. west.yaml is its mirror image: each side needs its own.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: east
spec:
  webServiceURL: http://pulsar.east.example.com:8080
  credentials:
    token:
      secretRef: {name: east, key: admin}
---
apiVersion: v1
kind: Secret
metadata:
  name: east
stringData:
  admin: replace-with-a-superuser-token-of-east
  replicator: token:replace-with-a-superuser-token-of-east
---
# How east's brokers reach west.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Cluster
metadata:
  name: west
spec:
  providerConfigRef: {kind: ProviderConfig, name: east}
  forProvider:
    serviceUrl: http://pulsar.west.example.com:8080
    brokerServiceUrl: pulsar://pulsar.west.example.com:6650
    authenticationPlugin: org.apache.pulsar.client.impl.auth.AuthenticationToken
    authenticationParametersSecretRef: {name: west, key: replicator}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Tenant
metadata:
  name: acme-on-east
spec:
  providerConfigRef: {kind: ProviderConfig, name: east}
  forProvider:
    name: acme
    allowedClusterRefs: # beside the local cluster
      - name: west
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Namespace
metadata:
  name: shop-on-east
spec:
  providerConfigRef: {kind: ProviderConfig, name: east}
  forProvider:
    name: shop
    tenantRef: {name: acme-on-east}
    replicationClusterRefs:
      - name: west
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  name: orders-on-east
spec:
  providerConfigRef: {kind: ProviderConfig, name: east}
  forProvider:
    name: orders
    namespaceRef: {name: shop-on-east}
