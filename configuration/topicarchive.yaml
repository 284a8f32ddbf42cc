apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: topicarchives.platform.pulsar.crossplane.io
spec:
  group: platform.pulsar.crossplane.io
  names: {kind: TopicArchive, plural: topicarchives}
  scope: Namespaced
  defaultCompositionRef: {name: topicarchives.platform.pulsar.crossplane.io}
  versions:
    - [[ value "topicarchive/version.yaml" ]]
---
[[ value "pipeline/composition.yaml" "TopicArchive" "topicarchives" "topicarchive/parts.gotmpl" ]]
