# The role checkout may publish to one topic.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  name: checkout
spec:
  forProvider:
    topicRef:
      name: orders
    role: checkout
    actions: [produce]
---
# The role analytics may read every topic in the namespace.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  name: analytics
spec:
  forProvider:
    namespaceRef:
      name: shop
    role: analytics
    actions: [consume]
