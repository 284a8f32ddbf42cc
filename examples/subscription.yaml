# Keeps messages on every partition of orders, before the first consumer connects.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Subscription
metadata:
  name: billing
spec:
  forProvider:
    topicRef:
      name: orders
    position: Earliest # used at creation only
    properties:
      team: payments
