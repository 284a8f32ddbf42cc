# The team shop lets the team audit read its orders. Both use a ClusterProviderConfig
# whose allow rule has sharedTopics: true.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  name: orders
  namespace: shop
spec:
  forProvider:
    namespace: acme/shop
    sharedWith: [audit] # removing it revokes the guest's grants
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Subscription
metadata:
  name: orders
  namespace: audit
spec:
  forProvider:
    topic: acme/shop/orders
    name: audit.archive # the guest's namespace, a dot, and any name
    roles: [archiver]
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  name: orders
  namespace: audit
spec:
  forProvider:
    topic: acme/shop/orders
    role: archiver
    actions: [consume]
