# persistent://acme/shop/orders
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  name: orders
spec:
  forProvider:
    namespaceRef:
      name: shop
    partitions: 4 # can grow, but never shrink
    messageTTL: 1d # remove this line, and the namespace's 7d applies again
    retentionTime: 30d
    retentionSize: 100Gi
    maxProducers: 10
    reportEffectivePolicies: true # status shows each policy in force, and its source
