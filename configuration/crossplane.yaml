apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-pulsar
  annotations:
    meta.crossplane.io/source: github.com/provider-pulsar/provider-pulsar
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: Self-service Apache Pulsar namespaces, event streams, their consumers and S3 archives.
spec:
  crossplane:
    # Earlier versions refuse a package with an activation policy.
    version: ">=v2.0.4"
  dependsOn:
    - apiVersion: pkg.crossplane.io/v1
      kind: Provider
      package: "[[ .Registry ]]/provider-pulsar"
      version: ">=[[ .Version ]]"
    # A copy of function-go-templating. Crossplane finds a dependency by its source, but calls a function by its name,
    # and the original may be installed under any name.
    - apiVersion: pkg.crossplane.io/v1
      kind: Function
      package: "[[ .Registry ]]/configuration-pulsar-function"
      version: ">=v0.13.3"
