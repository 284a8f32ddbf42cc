# Has the Prometheus Operator scrape the pods of runtime-config.yaml as job="provider-pulsar".
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: provider-pulsar
  namespace: crossplane-system
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: provider-pulsar
  podMetricsEndpoints:
    - port: metrics
