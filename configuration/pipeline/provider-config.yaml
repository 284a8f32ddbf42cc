type: object
description: The provider config. Defaults to [[ index . 0 ]]. It can change only to another config of the same Pulsar cluster.
required: [name]
properties:
  kind: {type: string, enum: [ClusterProviderConfig, ProviderConfig], default: ClusterProviderConfig}
  name: [[ value "pipeline/object-name.yaml" "The config's name." ]]
