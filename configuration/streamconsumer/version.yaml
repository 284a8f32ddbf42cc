name: v1alpha1
served: true
referenceable: true
additionalPrinterColumns:
  - {name: TOPIC, type: string, jsonPath: .spec.topic}
  - {name: SUBSCRIPTION, type: string, jsonPath: .status.subscription}
  - {name: MESSAGE, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="PartsReady")].message'}
schema:
  openAPIV3Schema:
    type: object
    description: A StreamConsumer is a private subscription, a grant and a connection Secret for a stream that another team shares.
    required: [spec]
    properties:
      spec:
        type: object
        required: [topic]
        x-kubernetes-validations:
          - {rule: has(self.role) != has(self.serviceAccount), message: give either role or serviceAccount}
          - rule: "has(self.subscription) ? has(oldSelf.subscription) && self.subscription == oldSelf.subscription : !has(oldSelf.subscription)"
            message: subscription is immutable
        properties:
          topic:
            type: string
            description: The stream's status.topic.
            maxLength: 512
            x-kubernetes-validations:
              - rule: self.matches('^persistent://[-=:.A-Za-z0-9_]+/[-=:.A-Za-z0-9_]+/[^/]+$') && !self.matches('/[.][.]?(/|$)|-partition-[0-9]+$')
                message: topic must be the stream's status.topic, such as persistent://acme/shop/orders
              - {rule: self == oldSelf, message: topic is immutable}
          role:
            type: string
            description: The role that consumes.
            minLength: 1
            maxLength: 253
          serviceAccount: [[ value "pipeline/object-name.yaml" "A ServiceAccount in this Kubernetes namespace, in place of role." ]]
          subscription:
            type: string
            description: Defaults to metadata.name. In Pulsar, the name of this Kubernetes namespace and a dot come before it.
            pattern: ^[A-Za-z0-9]([-._A-Za-z0-9]*[A-Za-z0-9])?$
            maxLength: 63
          connectionSecretName: [[ value "pipeline/object-name.yaml" "The Secret that tells applications how to connect. Defaults to metadata.name followed by -pulsar." ]]
          providerConfigRef: [[ value "pipeline/provider-config.yaml" "the ClusterProviderConfig named default" ]]
          deletionGuard:
            type: string
            description: What the subscription's deletion waits for. Messages waits for consumers and backlog, Clients only for consumers, and None for nothing.
            enum: [Messages, Clients, None]
            default: Messages
          deletionDelay: [[ value "pipeline/deletion-delay.yaml" ]]
          adoptionPolicy: [[ value "pipeline/adoption-policy.yaml" ]]
          managementPolicies: [[ value "pipeline/management-policies.yaml" ]]
      status:
        type: object
        properties:
          readyGeneration: [[ value "pipeline/ready-generation.yaml" ]]
          subscription:
            type: string
            description: The subscription's name in Pulsar.
