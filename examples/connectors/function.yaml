# Runs a package, uploaded with `pulsar-admin packages upload`, on each click.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Function
metadata:
  name: enrich
spec:
  forProvider:
    namespaceRef:
      name: shop
    jar: function://acme/shop/enrich@v1 # a new version updates the function
    inputRefs:
      - name: clicks
    outputRef:
      name: visits
    subscriptionPosition: Earliest
    parallelism: 2
    resources:
      cpu: 0.5
      ram: 512Mi
    userConfig:
      locale: en
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  name: visits
spec:
  forProvider:
    namespaceRef:
      name: shop
