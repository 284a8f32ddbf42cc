# Lets the provider read the labels of Kubernetes namespaces, which Crossplane does not grant. Needed only
# for an allow rule whose namespaceSelector uses a label other than kubernetes.io/metadata.name.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-pulsar-namespaces
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-pulsar-namespaces
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: provider-pulsar-namespaces
subjects:
  # The name that runtime-config.yaml gives it.
  - {kind: ServiceAccount, namespace: crossplane-system, name: provider-pulsar}
