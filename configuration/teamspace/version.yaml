name: v1alpha1
served: true
referenceable: true
additionalPrinterColumns:
  - {name: PULSAR-NAMESPACE, type: string, jsonPath: .status.namespace}
  - {name: TIER, type: string, jsonPath: .spec.tier}
  - {name: MESSAGE, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="PartsReady")].message'}
schema:
  openAPIV3Schema:
    type: object
    description: A TeamSpace is a Pulsar namespace named after this Kubernetes namespace.
    required: [spec]
    properties:
      spec:
        type: object
        required: [tenant]
        properties:
          tenant:
            type: string
            description: The Pulsar tenant, which must exist.
            pattern: ^[-=:.\w]+$
            maxLength: 253
            x-kubernetes-validations:
              - {rule: self == oldSelf, message: tenant is immutable}
          tier:
            type: string
            description: The retention, backlog quota and rates that the team's topics inherit.
            enum: [small, medium, large]
            default: small
          roles:
            type: array
            description: Roles that may produce to and consume from every topic of the team.
            maxItems: 50
            x-kubernetes-list-type: set
            items: {type: string, minLength: 1, maxLength: 253}
          providerConfigRef: [[ value "pipeline/provider-config.yaml" "the ClusterProviderConfig named default" ]]
          deletionGuard:
            type: string
            description: >-
              What a deletion does about the topics that are left, once every stream has been deleted. Messages, the default,
              waits until there is none. Clients deletes those that have no client, with their messages, and None deletes all.
            enum: [Messages, Clients, None]
          changeGuard: [[ value "pipeline/change-guard.yaml" ]]
          acceptLoss: [[ value "pipeline/accept-loss.yaml" ]]
          deletionDelay: [[ value "pipeline/deletion-delay.yaml" ]]
          adoptionPolicy: [[ value "pipeline/adoption-policy.yaml" ]]
          managementPolicies: [[ value "pipeline/management-policies.yaml" ]]
      status:
        type: object
        properties:
          readyGeneration: [[ value "pipeline/ready-generation.yaml" ]]
          namespace:
            type: string
            description: The Pulsar namespace, as tenant/name.
