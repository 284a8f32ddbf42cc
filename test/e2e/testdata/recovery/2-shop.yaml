# Under deletionGuard: None, nothing would stop a delete that a drill sends by mistake.
apiVersion: platform.pulsar.crossplane.io/v1alpha1
kind: TeamSpace
metadata: {name: default, namespace: shop}
spec: {tenant: acme, roles: [oncall], deletionGuard: None}
---
apiVersion: platform.pulsar.crossplane.io/v1alpha1
kind: EventStream
metadata: {name: orders, namespace: shop}
spec:
  partitions: 2
  retention: 3d
  producers: [checkout]
  consumers:
    - {subscription: receipts, role: receipts, deadLetter: true}
  sharedWith: [billing]
  deletionGuard: None
---
apiVersion: platform.pulsar.crossplane.io/v1alpha1
kind: EventStreamClaim
metadata: {name: payments, namespace: shop}
spec:
  schema:
    type: JSON
    definition: '{"type": "record", "name": "Payment", "fields": [{"name": "id", "type": "string"}]}'
  producers: [checkout]
  consumers:
    - {subscription: ledger, role: ledger}
  deletionGuard: None
---
apiVersion: v1
kind: Secret
metadata: {name: s3, namespace: shop}
stringData: {accessKeyId: AKIAEXAMPLE, secretAccessKey: not-a-real-key}
---
apiVersion: platform.pulsar.crossplane.io/v1alpha1
kind: TopicArchive
metadata: {name: payments, namespace: shop}
spec: {eventStream: payments, bucket: archive, region: eu-west-1, credentialsSecretName: s3, deletionGuard: None}
