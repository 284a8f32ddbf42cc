# Two replicas, of which one works, with probes and a locked-down container.
# A Provider uses it through spec.runtimeConfigRef.name.
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-pulsar
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-pulsar
  deploymentTemplate:
    spec:
      replicas: 2
      selector: {}
      template:
        metadata:
          labels:
            app.kubernetes.io/name: provider-pulsar
        spec:
          containers:
            - name: package-runtime
              args: [--leader-election]
              livenessProbe:
                httpGet: {path: /healthz, port: 8081}
              readinessProbe:
                httpGet: {path: /readyz, port: 8081}
              resources:
                requests: {cpu: 100m, memory: 256Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
