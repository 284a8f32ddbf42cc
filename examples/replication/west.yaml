# The cluster west, replicating acme/shop to east. east.yaml is its mirror image: each side needs its own.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: west
spec:
  webServiceURL: http://pulsar.west.example.com:8080
  credentials:
    token:
      secretRef: {name: west, key: admin}
---
apiVersion: v1
kind: Secret
metadata:
  name: west
stringData:
  admin: replace-with-a-superuser-token-of-west
  replicator: token:replace-with-a-superuser-token-of-west
---
# How west's brokers reach east.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Cluster
metadata:
  name: east
spec:
  providerConfigRef: {kind: ProviderConfig, name: west}
  forProvider:
    serviceUrl: http://pulsar.east.example.com:8080
    brokerServiceUrl: pulsar://pulsar.east.example.com:6650
    authenticationPlugin: org.apache.pulsar.client.impl.auth.AuthenticationToken
    authenticationParametersSecretRef: {name: east, key: replicator}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Tenant
metadata:
  name: acme-on-west
spec:
  providerConfigRef: {kind: ProviderConfig, name: west}
  forProvider:
    name: acme
    allowedClusterRefs: # beside the local cluster
      - name: east
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Namespace
metadata:
  name: shop-on-west
spec:
  providerConfigRef: {kind: ProviderConfig, name: west}
  forProvider:
    name: shop
    tenantRef: {name: acme-on-west}
    replicationClusterRefs:
      - name: east
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  name: orders-on-west
spec:
  providerConfigRef: {kind: ProviderConfig, name: west}
  forProvider:
    name: orders
    namespaceRef: {name: shop-on-west}
