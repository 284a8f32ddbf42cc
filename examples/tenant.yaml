apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Tenant
metadata:
  name: acme # also its name in Pulsar, unless forProvider.name gives another
spec:
  forProvider:
    adminRoles: [shop-team]
