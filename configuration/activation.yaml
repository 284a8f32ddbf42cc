apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: configuration-pulsar
spec:
  activate:
    - namespaces.pulsar.m.crossplane.io
    - topics.pulsar.m.crossplane.io
    - grants.pulsar.m.crossplane.io
    - subscriptions.pulsar.m.crossplane.io
    - sinks.pulsar.m.crossplane.io
