apiVersion: platform.pulsar.crossplane.io/v1alpha1
kind: TopicArchive
metadata:
  name: payments
spec:
  eventStream: payments
  bucket: acme-payments
  region: eu-west-1
  credentialsSecretName: s3
