# A topic that takes only Payment records, managed through the team's own config.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  name: payments
spec:
  providerConfigRef:
    kind: ProviderConfig
    name: shop-team
  forProvider:
    name: persistent://acme/shop/payments
    deduplication: true
    schemaValidationEnforced: true
    schemaCompatibilityStrategy: BACKWARD
    schemaInfo:
      type: AVRO
      schema: |
        {
          "type": "record",
          "name": "Payment",
          "fields": [
            {"name": "order", "type": "string"},
            {"name": "cents", "type": "long"}
          ]
        }
