# This team is a guest of shop, and has plain managed resources of its own.
apiVersion: platform.pulsar.crossplane.io/v1alpha1
kind: StreamConsumer
metadata: {name: orders, namespace: billing}
spec: {topic: "persistent://acme/shop/orders", role: invoicer, deletionGuard: None}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Namespace
metadata: {name: billing, namespace: billing}
spec:
  forProvider: {tenant: acme, exclusiveGrants: true}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata: {name: invoices, namespace: billing}
spec:
  forProvider: {namespaceRef: {name: billing}, maxProducers: 5, deletionGuard: None}
  writeConnectionSecretToRef: {name: invoices-pulsar}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Grant
metadata: {name: invoicer, namespace: billing}
spec:
  forProvider: {topicRef: {name: invoices}, role: invoicer, actions: [produce, consume]}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Subscription
metadata: {name: mailer, namespace: billing}
spec:
  forProvider: {topicRef: {name: invoices}, position: Earliest, deletionGuard: None}
