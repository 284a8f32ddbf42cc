# The Pulsar namespace acme/shop. Its topics inherit these policies.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Namespace
metadata:
  name: shop
spec:
  forProvider:
    tenantRef:
      name: acme
    messageTTL: 7d
    backlogQuotaLimitSize: 2Gi
    backlogQuotaRetentionPolicy: producer_request_hold
    topicAutoCreationConfig:
      allow: false # a typo in a client is an error, not a new topic
    # exclusiveGrants: true # revokes each grant in the namespace that no Grant declares
