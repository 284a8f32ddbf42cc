# What make baseline has a release store. Every file in stored/ is loaded over one broker setup, in
# upgrade_test.go, so resources may be added here but not changed.
{apiVersion: v1, kind: Secret, metadata: {name: credentials}, stringData: {token: not-a-real-token, password: not-a-real-password}}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata: {name: $NS}
spec: {webServiceURL: "$URL", allow: [{}]}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata: {name: team}
spec: {webServiceURL: "$URL", credentials: {token: {secretRef: {name: credentials, key: token}}}}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Cluster
metadata: {name: remote}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: $NS}
  forProvider: {name: $NS, serviceUrl: "$URL", listenerName: wan, authenticationPlugin: a.B, authenticationParametersSecretRef: {name: credentials, key: token}}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Tenant
metadata: {name: tenant}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: $NS}
  forProvider: {name: $NS, adminRoles: [team], allowedClusterRefs: [{name: remote}]}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Namespace
metadata: {name: shop}
spec:
  forProvider: {tenantRef: {name: tenant}, replicationClusters: [standalone]}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Namespace
metadata: {name: idle}
spec:
  forProvider:
    tenantRef: {name: tenant}
    inactiveTopicPolicies: {deleteWhileInactive: true, maxInactiveDurationInSeconds: 86400, inactiveTopicDeleteMode: delete_when_no_subscriptions}
---
# The provider protects it from its namespace's policy.
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata: {name: protected}
spec:
  forProvider: {namespaceRef: {name: idle}}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata: {name: orders}
spec:
  providerConfigRef: {kind: ProviderConfig, name: team}
  writeConnectionSecretToRef: {name: orders}
  forProvider:
    namespaceRef: {name: shop}
    adoptionPolicy: Fail
    partitions: 2
    maxProducers: 10
    reportEffectivePolicies: true
    schemaInfo: {type: AVRO, schema: '{"type":"record","name":"Order","fields":[{"name":"id","type":"long"}]}'}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata: {name: observer}
spec:
  managementPolicies: [Observe]
  forProvider: {name: $NS/shop/orders}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Grant
metadata: {name: checkout}
spec:
  forProvider: {topicRef: {name: orders}, role: checkout, actions: [produce]}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Grant
metadata: {name: analytics}
spec:
  forProvider: {namespaceRef: {name: shop}, role: analytics, actions: [consume, produce]}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Subscription
metadata: {name: billing}
spec:
  forProvider: {topicRef: {name: orders}, position: Earliest, properties: {team: payments}}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Sink
metadata: {name: sink}
spec:
  forProvider:
    namespace: $NS/jobs
    archive: builtin://test
    inputs: [$NS/jobs/in]
    configs: {table: orders}
    configsFrom: [{key: password, secretKeyRef: {name: credentials, key: password}}]
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Source
metadata: {name: source}
spec:
  forProvider: {namespace: $NS/jobs, archive: builtin://test, topicName: $NS/jobs/out, configs: {table: orders}, parallelism: 2}
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Function
metadata: {name: function}
spec:
  forProvider: {namespace: $NS/jobs, jar: builtin://test, inputs: [$NS/jobs/in], userConfig: {locale: en}}
