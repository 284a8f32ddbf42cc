# The shape of every Composition. Its arguments: kind, plural, pattern of the templates of the parts.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: [[ index . 1 ]].platform.pulsar.crossplane.io
spec:
  compositeTypeRef:
    apiVersion: platform.pulsar.crossplane.io/v1alpha1
    kind: [[ index . 0 ]]
  mode: Pipeline
  pipeline:
    - step: parts
      functionRef: &function {name: "[[ installedAs "configuration-pulsar-function" ]]"}
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: [[ text "pipeline/owner.gotmpl" "pipeline/restored.gotmpl" "pipeline/tiers.gotmpl" (index . 2) ]]
    - step: finish
      functionRef: *function
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: [[ text "pipeline/owner.gotmpl" "pipeline/restored.gotmpl" "pipeline/await-restore.gotmpl" "pipeline/config.gotmpl" "pipeline/removed.gotmpl" "pipeline/finish.gotmpl" ]]
