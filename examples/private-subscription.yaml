# Only the role invoicer may attach to the subscription invoicing, whoever else may consume from orders.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Subscription
metadata:
  name: invoicing
spec:
  forProvider:
    topicRef:
      name: orders
    roles: [invoicer]
---
# A role in the list still needs consume.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  name: invoicer
spec:
  forProvider:
    topicRef:
      name: orders
    role: invoicer
    actions: [consume]
