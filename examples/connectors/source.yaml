# Feeds acme/shop/clicks from a connector that is installed on the worker.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Source
metadata:
  name: clicks
spec:
  forProvider:
    namespaceRef:
      name: shop
    archive: builtin://kafka
    topicNameRef:
      name: clicks
    configs:
      bootstrapServers: kafka.example.com:9092
      groupId: pulsar
      topic: clicks
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  name: clicks
spec:
  forProvider:
    namespaceRef:
      name: shop
