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
    version: ">=v2.0.0"
  dependsOn:
    - apiVersion: pkg.crossplane.io/v1
      kind: Provider
      package: "[[ .Registry ]]/provider-pulsar"
      version: ">=[[ .Version ]]"
    - apiVersion: pkg.crossplane.io/v1
      kind: Function
      package: xpkg.crossplane.io/crossplane-contrib/function-go-templating
      version: ">=v0.13.3"
