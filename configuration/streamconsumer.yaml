apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: streamconsumers.platform.pulsar.crossplane.io
spec:
  group: platform.pulsar.crossplane.io
  names: {kind: StreamConsumer, plural: streamconsumers}
  scope: Namespaced
  defaultCompositionRef: {name: streamconsumers.platform.pulsar.crossplane.io}
  versions:
    - [[ value "streamconsumer/version.yaml" ]]
---
[[ value "pipeline/composition.yaml" "StreamConsumer" "streamconsumers" "streamconsumer/parts.gotmpl" ]]
