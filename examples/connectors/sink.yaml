# Writes acme/shop/visits to a database, with a password from a Secret.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Sink
metadata:
  name: warehouse
spec:
  forProvider:
    namespaceRef:
      name: shop
    archive: builtin://jdbc-postgres
    inputRefs:
      - name: visits
    sourceSubscriptionName: warehouse
    sourceSubscriptionPosition: Earliest
    configs:
      jdbcUrl: jdbc:postgresql://db.example.com/shop
      tableName: visits
      userName: pulsar
    configsFrom:
      - key: password
        secretKeyRef:
          name: warehouse
          key: password
---
apiVersion: v1
kind: Secret
metadata:
  name: warehouse
stringData:
  password: replace-with-the-password
