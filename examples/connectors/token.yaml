# A function that runs as the role "anonymize", and never gets the provider's token.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Function
metadata:
  name: anonymize
spec:
  forProvider:
    namespaceRef:
      name: shop
    jar: function://acme/shop/enrich@v1
    inputRefs:
      - name: visits
    outputRef:
      name: anonymous-visits
    tokenSecretRef: # a new token in the Secret restarts the function
      name: anonymize
      key: token
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  name: anonymize
spec:
  forProvider:
    namespaceRef:
      name: shop
    role: anonymize
    actions: [functions, packages, consume, produce]
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  name: anonymous-visits
spec:
  forProvider:
    namespaceRef:
      name: shop
---
apiVersion: v1
kind: Secret
metadata:
  name: anonymize
stringData:
  token: replace-with-a-token-for-the-role
