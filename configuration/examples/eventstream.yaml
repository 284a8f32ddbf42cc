apiVersion: platform.pulsar.crossplane.io/v1alpha1
kind: EventStream
metadata:
  name: orders
spec:
  partitions: 2
  retention: 3d
  producers: [checkout]
  consumers:
    - {subscription: billing, role: billing, deadLetter: true}
