name: v1alpha1
served: true
referenceable: true
additionalPrinterColumns:
  - {name: TOPIC, type: string, jsonPath: .status.topic}
  - {name: COLLECTING-BACKLOG, type: string, jsonPath: .status.collectingBacklog}
  - {name: MESSAGE, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="PartsReady")].message'}
schema:
  openAPIV3Schema:
    type: object
    description: An EventStream is a topic with its grants, subscriptions and dead-letter topics.
    required: [spec]
    properties:
      spec:
        type: object
        x-kubernetes-validations:
          - rule: "has(self.topicName) ? has(oldSelf.topicName) && self.topicName == oldSelf.topicName : !has(oldSelf.topicName)"
            message: topicName is immutable
          - rule: (self.partitions == 0) == (oldSelf.partitions == 0) && self.partitions >= oldSelf.partitions
            message: partitions can only grow, and only on a stream that was created with partitions
          - rule: >-
              !has(self.dropSubscriptions) || !has(self.consumers) || self.consumers.all(c, !(c.subscription in self.dropSubscriptions) &&
              !(has(c.deadLetter) && c.deadLetter && (c.subscription + '-DLQ') in self.dropSubscriptions))
            message: dropSubscriptions names what consumers still declares; take it out of one of the two
        properties:
          teamSpace:
            type: string
            description: The TeamSpace, in this Kubernetes namespace, that holds the topic.
            default: default
            pattern: &label ^[A-Za-z0-9]([-._A-Za-z0-9]*[A-Za-z0-9])?$
            maxLength: 63
            x-kubernetes-validations:
              - {rule: self == oldSelf, message: teamSpace is immutable}
          topicName:
            type: string
            description: The topic's short name. Defaults to metadata.name.
            pattern: *label
            maxLength: 120
          tier:
            type: string
            description: The topic's retention, backlog quota and rates. Defaults to those of the TeamSpace.
            enum: [small, medium, large]
          partitions:
            type: integer
            description: 0 makes a topic without partitions.
            default: 0
            minimum: 0
            maximum: 256
          retention:
            x-kubernetes-int-or-string: true
            description: How long acknowledged messages are kept, in place of the tier's time.
            maxLength: 32
            x-kubernetes-validations:
              - rule: string(self).matches('^(-1|0|([0-9]+([.][0-9]+)?(ms|s|m|h|d|w))+)$')
                message: retention must be a duration such as 12h or 7d (units ms s m h d w), 0 for none, or -1 for ever
          schema:
            type: object
            description: The schema of the messages.
            required: [type, definition]
            properties:
              type:
                type: string
                enum: [AVRO, JSON, PROTOBUF, PROTOBUF_NATIVE]
              definition:
                type: string
                description: The definition in JSON. For the types AVRO and JSON it is an Avro schema.
                minLength: 1
          producers:
            type: array
            description: Roles that may produce.
            maxItems: 50
            x-kubernetes-list-type: set
            items: &role {type: string, minLength: 1, maxLength: 253}
          producerServiceAccounts:
            type: array
            description: ServiceAccounts in this Kubernetes namespace that may produce.
            maxItems: 50
            x-kubernetes-list-type: set
            items: [[ value "pipeline/object-name.yaml" "A ServiceAccount's name." ]]
          consumers:
            type: array
            description: Durable subscriptions, each with the role or ServiceAccount that consumes from it.
            maxItems: 50
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [subscription]
            items:
              type: object
              required: [subscription]
              x-kubernetes-validations:
                - {rule: has(self.role) != has(self.serviceAccount), message: give either role or serviceAccount}
              properties:
                subscription: {type: string, pattern: *label, maxLength: 63}
                role: *role
                serviceAccount: [[ value "pipeline/object-name.yaml" "A ServiceAccount in this Kubernetes namespace, in place of role." ]]
                private:
                  type: boolean
                  description: Close the subscription to other roles. On a shared stream it is closed whatever this says.
                deadLetter:
                  type: boolean
                  description: Also create TOPIC-SUBSCRIPTION-DLQ, with a subscription of the same name that keeps its messages.
          sharedWith:
            type: array
            description: Kubernetes namespaces whose teams may consume, each through a StreamConsumer of its own.
            maxItems: 100
            x-kubernetes-list-type: set
            items: {type: string, pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", maxLength: 63}
          dropSubscriptions:
            type: array
            description: >-
              Subscriptions to delete with their backlog once nothing declares them, such as that of a removed consumer, a deleted
              TopicArchive or a former guest. SUBSCRIPTION-DLQ stands for a removed dead-letter topic. deletionDelay does not apply.
            maxItems: 100
            x-kubernetes-list-type: set
            items: {type: string, minLength: 1, maxLength: 320}
          connectionSecretName: [[ value "pipeline/object-name.yaml" "The Secret that tells applications how to connect. Defaults to metadata.name followed by -pulsar." ]]
          providerConfigRef: [[ value "pipeline/provider-config.yaml" "that of the TeamSpace" ]]
          deletionGuard:
            type: string
            description: >-
              What a deletion waits for. Messages waits for clients, backlog and retained messages,
              Clients only for clients, and None for nothing.
            enum: [Messages, Clients, None]
            default: Messages
          changeGuard: [[ value "pipeline/change-guard.yaml" ]]
          acceptLoss: [[ value "pipeline/accept-loss.yaml" ]]
          deletionDelay: [[ value "pipeline/deletion-delay.yaml" ]]
          adoptionPolicy: [[ value "pipeline/adoption-policy.yaml" ]]
          managementPolicies: [[ value "pipeline/management-policies.yaml" ]]
      status:
        type: object
        properties:
          readyGeneration: [[ value "pipeline/ready-generation.yaml" ]]
          topic:
            type: string
            description: The topic's full name.
          deadLetterTopics:
            type: object
            description: The full name of each dead-letter topic, by subscription.
            additionalProperties: {type: string}
          collectingBacklog:
            type: array
            description: Subscriptions that have been removed and are still on the topic. The condition RemovalsComplete says why.
            items: {type: string}
