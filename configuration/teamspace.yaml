apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: teamspaces.platform.pulsar.crossplane.io
spec:
  group: platform.pulsar.crossplane.io
  names: {kind: TeamSpace, plural: teamspaces}
  scope: Namespaced
  defaultCompositionRef: {name: teamspaces.platform.pulsar.crossplane.io}
  versions:
    - [[ value "teamspace/version.yaml" ]]
---
[[ value "pipeline/composition.yaml" "TeamSpace" "teamspaces" "teamspace/parts.gotmpl" ]]
