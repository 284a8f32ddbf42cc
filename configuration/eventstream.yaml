apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: eventstreams.platform.pulsar.crossplane.io
spec:
  group: platform.pulsar.crossplane.io
  names: {kind: EventStream, plural: eventstreams}
  scope: Namespaced
  defaultCompositionRef: {name: eventstreams.platform.pulsar.crossplane.io}
  versions:
    - [[ value "eventstream/version.yaml" ]]
---
[[ value "pipeline/composition.yaml" "EventStream" "eventstreams" "eventstream/*.gotmpl" ]]
---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xeventstreams.platform.pulsar.crossplane.io
spec:
  group: platform.pulsar.crossplane.io
  names: {kind: XEventStream, plural: xeventstreams}
  claimNames: {kind: EventStreamClaim, plural: eventstreamclaims}
  # The claim stays until its topic has gone.
  defaultCompositeDeletePolicy: Foreground
  defaultCompositionRef: {name: xeventstreams.platform.pulsar.crossplane.io}
  versions:
    - [[ value "eventstream/version.yaml" ]]
---
[[ value "pipeline/composition.yaml" "XEventStream" "xeventstreams" "eventstream/*.gotmpl" ]]
