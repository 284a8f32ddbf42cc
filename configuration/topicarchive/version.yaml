name: v1alpha1
served: true
referenceable: true
additionalPrinterColumns:
  - {name: TOPIC, type: string, jsonPath: .status.topic}
  - {name: BUCKET, type: string, jsonPath: .spec.bucket}
  - {name: MESSAGE, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="PartsReady")].message'}
schema:
  openAPIV3Schema:
    type: object
    description: A TopicArchive copies one EventStream to an S3 bucket as Parquet, through the aws-s3 connector.
    required: [spec]
    properties:
      spec:
        type: object
        required: [eventStream, bucket, region, credentialsSecretName]
        x-kubernetes-validations:
          - rule: self.rolloverMinutes > self.ledgerRolloverMinutes
            message: rolloverMinutes must be above ledgerRolloverMinutes, the broker's managedLedgerMaxLedgerRolloverTimeMinutes
          - rule: "!has(self.tokenSecretName) || has(self.role)"
            message: tokenSecretName needs role, the role of that token
        properties:
          eventStream:
            type: string
            description: The EventStream or claim to archive. It needs a flat JSON schema and no partitions.
            pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
            maxLength: 63
            x-kubernetes-validations:
              - {rule: self == oldSelf, message: eventStream is immutable}
          bucket:
            type: string
            description: The S3 bucket, which must exist.
            pattern: ^[a-z0-9][-.a-z0-9]{1,61}[a-z0-9]$
          region:
            type: string
            description: The bucket's AWS region, such as eu-west-1.
            minLength: 1
          credentialsSecretName:
            type: string
            description: A Secret in this namespace with the keys accessKeyId and secretAccessKey.
            minLength: 1
          tokenSecretName: [[ value "pipeline/object-name.yaml" "A Secret in this namespace whose key token has the Pulsar token that the sink runs as." ]]
          role:
            type: string
            description: The role that the sink runs as, unless that is an administrator. It is granted what the sink needs.
            minLength: 1
            maxLength: 253
          providerConfigRef: [[ value "pipeline/provider-config.yaml" "that of the stream" ]]
          rolloverMinutes:
            type: integer
            description: The time after which the last S3 object of an idle topic is closed.
            default: 250
            maximum: 2147483647
          ledgerRolloverMinutes:
            type: integer
            description: The broker's managedLedgerMaxLedgerRolloverTimeMinutes.
            default: 240
            minimum: 1
          deletionGuard:
            type: string
            description: Messages keeps the archive's subscription while it has messages that are not in S3. None drops them.
            enum: [Messages, None]
            default: Messages
          adoptionPolicy: [[ value "pipeline/adoption-policy.yaml" ]]
          managementPolicies: [[ value "pipeline/management-policies.yaml" ]]
      status:
        type: object
        properties:
          readyGeneration: [[ value "pipeline/ready-generation.yaml" ]]
          topic:
            type: string
            description: The full name of the archived topic.
