apiVersion: platform.pulsar.crossplane.io/v1alpha1
kind: TeamSpace
metadata:
  name: default
spec:
  tenant: acme
  tier: small
  roles: [shop-oncall]
