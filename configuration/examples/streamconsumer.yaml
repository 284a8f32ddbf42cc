# For the namespace analytics, once the stream orders in the namespace shop has sharedWith: [analytics].
apiVersion: platform.pulsar.crossplane.io/v1alpha1
kind: StreamConsumer
metadata:
  name: orders
spec:
  topic: persistent://acme/shop/orders
  serviceAccount: reports
