apiVersion: platform.pulsar.crossplane.io/v1alpha1
kind: EventStreamClaim
metadata:
  name: payments
spec:
  tier: medium
  schema:
    type: JSON
    definition: |
      {"type": "record", "name": "Payment", "fields": [
        {"name": "id", "type": "string"},
        {"name": "cents", "type": "long"}
      ]}
  producers: [billing]
  consumers:
    - {subscription: ledger, role: ledger}
