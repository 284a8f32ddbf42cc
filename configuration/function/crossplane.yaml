# Replaces the manifests in the Configuration's copy of function-go-templating. It leaves out the CRD of the function's
# input, which nothing needs, and which Crossplane before 2.2 would not let both the copy and the original install.
apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: configuration-pulsar-function
  annotations:
    meta.crossplane.io/source: github.com/crossplane-contrib/function-go-templating
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: A copy of function-go-templating, for the Compositions of configuration-pulsar.
spec:
  capabilities:
    - composition
