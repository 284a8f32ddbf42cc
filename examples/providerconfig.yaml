# A team's own connection. It serves one Kubernetes namespace, and reads Secrets only there.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: shop-team
spec:
  webServiceURL: http://pulsar-broker.pulsar:8080
  changeGuard: Messages # an edit that would lose a stored message waits until it is accepted
  credentials:
    token:
      secretRef:
        name: shop-team-token
        key: token
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-team-token
stringData:
  token: replace-with-a-tenant-admin-token
