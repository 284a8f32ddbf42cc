# Shows an existing namespace's policies in status.atProvider, and never changes or deletes it.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Namespace
metadata:
  name: public-default
spec:
  managementPolicies: [Observe]
  forProvider:
    name: public/default
