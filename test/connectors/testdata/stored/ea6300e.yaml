# Recorded from release ea6300e by make baseline. Do not edit.
---
apiVersion: v1
data:
  password: bm90LWEtcmVhbC1wYXNzd29yZA==
  token: bm90LWEtcmVhbC10b2tlbg==
kind: Secret
metadata:
  creationTimestamp: "2026-12-26T08:49:35Z"
  finalizers:
  - pulsar.m.crossplane.io/in-use
  name: credentials
  namespace: release-ea6300e
  uid: 8359d8f4-d3be-464a-8119-997a01139f9f
type: Opaque
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  creationTimestamp: "2026-12-26T08:49:36Z"
  finalizers:
  - in-use.crossplane.io
  generation: 1
  name: release-ea6300e
  uid: c9292f31-b88c-4a5f-9e60-6d6da9569d49
spec:
  allow:
  - {}
  webServiceURL: http://pulsar.invalid
status:
  brokerVersion: 4.2.4
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:37Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:37Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Reachable
  - lastTransitionTime: "2026-12-26T08:49:37Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Authenticated
  users: 2
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  creationTimestamp: "2026-12-26T08:49:36Z"
  finalizers:
  - in-use.crossplane.io
  generation: 1
  name: team
  namespace: release-ea6300e
  uid: 907975d3-6cda-47e6-9c4a-940a4187ebf2
spec:
  credentials:
    token:
      secretRef:
        key: token
        name: credentials
  webServiceURL: http://pulsar.invalid
status:
  brokerVersion: 4.2.4
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:38Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:38Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Reachable
  - lastTransitionTime: "2026-12-26T08:49:38Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Authenticated
  users: 1
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Cluster
metadata:
  annotations:
    crossplane.io/external-name: release-ea6300e
    pulsar.m.crossplane.io/owned-fields: '["authenticationParameters","authenticationPlugin","listenerName","serviceUrl"]'
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: release-ea6300e
  creationTimestamp: "2026-12-26T08:49:36Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: remote
  namespace: release-ea6300e
  uid: 582ba56a-a992-46d4-9a00-6e1efd386148
spec:
  forProvider:
    authenticationParametersSecretRef:
      key: token
      name: credentials
    authenticationPlugin: a.B
    listenerName: wan
    name: release-ea6300e
    serviceUrl: http://pulsar.invalid
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: release-ea6300e
status:
  atProvider:
    authenticationPlugin: a.B
    listenerName: wan
    name: release-ea6300e
    serviceUrl: http://pulsar.invalid
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:41Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:41Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: release-ea6300e
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Tenant
metadata:
  annotations:
    crossplane.io/external-name: release-ea6300e
    pulsar.m.crossplane.io/owned-fields: '["adminRoles","allowedClusters"]'
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: release-ea6300e
  creationTimestamp: "2026-12-26T08:49:36Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: tenant
  namespace: release-ea6300e
  uid: 3824252a-619a-4c72-962d-b6f0e2d20a23
spec:
  forProvider:
    adminRoles:
    - team
    allowedClusterRefs:
    - name: remote
    name: release-ea6300e
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: release-ea6300e
status:
  atProvider:
    adminRoles:
    - team
    allowedClusters:
    - release-ea6300e
    - standalone
    name: release-ea6300e
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:41Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:41Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: release-ea6300e
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Namespace
metadata:
  annotations:
    crossplane.io/external-name: release-ea6300e/shop
    pulsar.m.crossplane.io/owned-fields: '["replicationClusters"]'
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: release-ea6300e/shop
  creationTimestamp: "2026-12-26T08:49:36Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: shop
  namespace: release-ea6300e
  uid: 3b00b6b0-985d-4b06-be4b-ee930b885c44
spec:
  forProvider:
    replicationClusters:
    - standalone
    tenantRef:
      name: tenant
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    bundles: 4
    name: release-ea6300e/shop
    replicationClusters:
    - standalone
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:42Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:42Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: release-ea6300e/shop
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Namespace
metadata:
  annotations:
    crossplane.io/external-name: release-ea6300e/idle
    pulsar.m.crossplane.io/owned-fields: '["inactiveTopicPolicies"]'
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: release-ea6300e/idle
  creationTimestamp: "2026-12-26T08:49:36Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: idle
  namespace: release-ea6300e
  uid: bb74429a-a885-46c2-89a9-9ec693257137
spec:
  forProvider:
    inactiveTopicPolicies:
      deleteWhileInactive: true
      inactiveTopicDeleteMode: delete_when_no_subscriptions
      maxInactiveDurationInSeconds: 86400
    tenantRef:
      name: tenant
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    bundles: 4
    inactiveTopicPolicies:
      deleteWhileInactive: true
      inactiveTopicDeleteMode: delete_when_no_subscriptions
      maxInactiveDurationInSeconds: 86400
    name: release-ea6300e/idle
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:43Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:43Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: release-ea6300e/idle
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  annotations:
    crossplane.io/external-name: persistent://release-ea6300e/idle/protected
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: persistent://release-ea6300e/idle/protected
  creationTimestamp: "2026-12-26T08:49:36Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: protected
  namespace: release-ea6300e
  uid: 9b090379-16ec-4ee7-ad0c-5dad6b0b6aa7
spec:
  forProvider:
    namespaceRef:
      name: idle
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    idleProtection: true
    inactiveTopicPolicies:
      deleteWhileInactive: false
      inactiveTopicDeleteMode: delete_when_no_subscriptions
      maxInactiveDurationInSeconds: 60
    name: persistent://release-ea6300e/idle/protected
    partitions: 0
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:50Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:50Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: persistent://release-ea6300e/idle/protected
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  annotations:
    crossplane.io/external-name: persistent://release-ea6300e/shop/orders
    pulsar.m.crossplane.io/owned-fields: '["maxProducers"]'
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: persistent://release-ea6300e/shop/orders
  creationTimestamp: "2026-12-26T08:49:36Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: orders
  namespace: release-ea6300e
  uid: 9adc9ff2-ad82-404a-bd25-af38d86e75c0
spec:
  forProvider:
    adoptionPolicy: Fail
    maxProducers: 10
    namespaceRef:
      name: shop
    partitions: 2
    reportEffectivePolicies: true
    schemaInfo:
      schema: '{"type":"record","name":"Order","fields":[{"name":"id","type":"long"}]}'
      type: AVRO
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
  writeConnectionSecretToRef:
    name: orders
status:
  atProvider:
    effective:
      autoSubscriptionCreation:
        source: broker
        value:
          allowAutoSubscriptionCreation: true
      backlogQuotaLimitSize:
        source: namespace
        value: -1
      backlogQuotaLimitTime:
        source: namespace
        value: -1
      backlogQuotaRetentionPolicy:
        source: namespace
        value: producer_request_hold
      compactionThreshold:
        source: broker
        value: 0
      deduplication:
        source: broker
        value: false
      delayedDelivery:
        source: broker
        value:
          active: true
          tickTimeMillis: 1000
      dispatchRate:
        source: broker
        value:
          dispatchThrottlingRateInByte: 0
          dispatchThrottlingRateInMsg: 0
          ratePeriodInSecond: 1
      inactiveTopicPolicies:
        source: broker
        value:
          deleteWhileInactive: false
          inactiveTopicDeleteMode: delete_when_no_subscriptions
          maxInactiveDurationInSeconds: 60
      maxConsumers:
        source: broker
        value: 0
      maxProducers:
        source: topic
        value: 10
      maxUnAckedMessagesPerConsumer:
        source: broker
        value: 50000
      maxUnAckedMessagesPerSubscription:
        source: broker
        value: 200000
      messageTTL:
        source: broker
        value: 0
      persistencePolicies:
        source: broker
        value:
          bookkeeperAckQuorum: 1
          bookkeeperEnsemble: 1
          bookkeeperWriteQuorum: 1
          managedLedgerMaxMarkDeleteRate: "1"
      replicationClusters:
        source: namespace
        value:
        - standalone
      replicatorDispatchRate:
        source: broker
        value:
          dispatchThrottlingRateInByte: 0
          dispatchThrottlingRateInMsg: 0
          ratePeriodInSecond: 1
      retentionSize:
        source: broker
        value: 0
      retentionTime:
        source: broker
        value: 0
      schemaCompatibilityStrategy:
        source: broker
        value: FULL
      schemaValidationEnforced:
        source: broker
        value: false
      subscribeRate:
        source: broker
        value:
          ratePeriodInSecond: 30
          subscribeThrottlingRatePerConsumer: 0
      subscriptionDispatchRate:
        source: broker
        value:
          dispatchThrottlingRateInByte: 0
          dispatchThrottlingRateInMsg: 0
          ratePeriodInSecond: 1
      subscriptionExpirationTime:
        source: broker
        value: 0
    maxProducers: 10
    name: persistent://release-ea6300e/shop/orders
    partitions: 2
    schemaInfo:
      type: AVRO
      version: 0
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:53Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:53Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: persistent://release-ea6300e/shop/orders
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  annotations:
    crossplane.io/external-name: persistent://release-ea6300e/shop/orders
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: persistent://release-ea6300e/shop/orders
  creationTimestamp: "2026-12-26T08:49:36Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: observer
  namespace: release-ea6300e
  uid: f4d4959e-da30-4d0f-a59e-b7dcfcab1176
spec:
  forProvider:
    name: release-ea6300e/shop/orders
  managementPolicies:
  - Observe
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    maxProducers: 10
    name: persistent://release-ea6300e/shop/orders
    partitions: 2
    schemaInfo:
      schema: '{"type":"record","name":"Order","fields":[{"name":"id","type":"long"}]}'
      type: AVRO
      version: 0
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:50Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:50Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: persistent://release-ea6300e/shop/orders
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  annotations:
    crossplane.io/external-name: persistent://release-ea6300e/shop/orders/checkout
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: persistent://release-ea6300e/shop/orders/checkout
  creationTimestamp: "2026-12-26T08:49:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: checkout
  namespace: release-ea6300e
  uid: f67c756e-2a4b-43bd-bd1b-d9f02821c0aa
spec:
  forProvider:
    actions:
    - produce
    role: checkout
    topicRef:
      name: orders
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    actions:
    - produce
    name: persistent://release-ea6300e/shop/orders/checkout
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:54Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:54Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: persistent://release-ea6300e/shop/orders/checkout
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  annotations:
    crossplane.io/external-name: release-ea6300e/shop/analytics
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: release-ea6300e/shop/analytics
  creationTimestamp: "2026-12-26T08:49:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: analytics
  namespace: release-ea6300e
  uid: 688b9b51-800c-483b-89ec-eae0a3920ee2
spec:
  forProvider:
    actions:
    - consume
    - produce
    namespaceRef:
      name: shop
    role: analytics
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    actions:
    - consume
    - produce
    name: release-ea6300e/shop/analytics
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:44Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:44Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: release-ea6300e/shop/analytics
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Subscription
metadata:
  annotations:
    crossplane.io/external-name: persistent://release-ea6300e/shop/orders/billing
    pulsar.m.crossplane.io/owned-fields: '["properties/team"]'
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: persistent://release-ea6300e/shop/orders/billing
  creationTimestamp: "2026-12-26T08:49:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: billing
  namespace: release-ea6300e
  uid: 68a7ac30-5eec-42c5-910c-15c93ca70c1d
spec:
  forProvider:
    position: Earliest
    properties:
      team: payments
    topicRef:
      name: orders
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    name: persistent://release-ea6300e/shop/orders/billing
    properties:
      team: payments
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:57Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:57Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: persistent://release-ea6300e/shop/orders/billing
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Sink
metadata:
  annotations:
    crossplane.io/external-name: release-ea6300e/jobs/sink
    pulsar.m.crossplane.io/owned-fields: '["configs/password","configs/table"]'
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: release-ea6300e/jobs/sink
  creationTimestamp: "2026-12-26T08:49:38Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: sink
  namespace: release-ea6300e
  uid: 1bc2be2a-7b9b-4719-ad30-9475ec768e70
spec:
  forProvider:
    archive: builtin://test
    configs:
      table: orders
    configsFrom:
    - key: password
      secretKeyRef:
        key: password
        name: credentials
    inputs:
    - release-ea6300e/jobs/in
    namespace: release-ea6300e/jobs
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    archive: builtin://test
    configKeys:
    - password
    - table
    inputs:
    - persistent://release-ea6300e/jobs/in
    name: release-ea6300e/jobs/sink
    numInstances: 1
    numRunning: 1
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:51Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:49Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: release-ea6300e/jobs/sink
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Source
metadata:
  annotations:
    crossplane.io/external-name: release-ea6300e/jobs/source
    pulsar.m.crossplane.io/owned-fields: '["configs/table","parallelism"]'
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: release-ea6300e/jobs/source
  creationTimestamp: "2026-12-26T08:49:39Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: source
  namespace: release-ea6300e
  uid: eb754057-a0e5-4efa-b429-f848a4b928c9
spec:
  forProvider:
    archive: builtin://test
    configs:
      table: orders
    namespace: release-ea6300e/jobs
    parallelism: 2
    topicName: release-ea6300e/jobs/out
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    archive: builtin://test
    configKeys:
    - table
    name: release-ea6300e/jobs/source
    numInstances: 2
    numRunning: 2
    parallelism: 2
    topicName: persistent://release-ea6300e/jobs/out
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:50Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:49Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: release-ea6300e/jobs/source
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Function
metadata:
  annotations:
    crossplane.io/external-name: release-ea6300e/jobs/function
    pulsar.m.crossplane.io/owned-fields: '["jar/builtin://test","userConfig/locale"]'
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: release-ea6300e/jobs/function
  creationTimestamp: "2026-12-26T08:49:39Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: function
  namespace: release-ea6300e
  uid: 6cae1bdd-c6dd-451a-8eb5-796872c40acb
spec:
  forProvider:
    inputs:
    - release-ea6300e/jobs/in
    jar: builtin://test
    namespace: release-ea6300e/jobs
    userConfig:
      locale: en
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    configKeys:
    - locale
    inputs:
    - persistent://release-ea6300e/jobs/in
    jar: builtin://test
    name: release-ea6300e/jobs/function
    numInstances: 1
    numRunning: 1
  conditions:
  - lastTransitionTime: "2026-12-26T08:49:51Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:49:49Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: release-ea6300e/jobs/function
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Namespace
metadata:
  annotations:
    crossplane.io/external-name: release-ea6300e/policies
    pulsar.m.crossplane.io/owned-fields: '["antiAffinityGroup","autoSubscriptionCreation","backlogQuotaLimitSize","backlogQuotaLimitTime","bookieAffinityGroup","compactionThreshold","deduplication","deduplicationSnapshotInterval","delayedDelivery","dispatchRate","encryptionRequired","inactiveTopicPolicies","isAllowAutoUpdateSchema","maxConsumersPerSubscription","maxConsumersPerTopic","maxProducersPerTopic","maxSubscriptionsPerTopic","maxTopicsPerNamespace","maxUnAckedMessagesPerConsumer","maxUnAckedMessagesPerSubscription","messageTTL","offloadDeletionLag","offloadPolicies/managedLedgerOffloadDriver","offloadPolicies/s3ManagedLedgerOffloadBucket","offloadPolicies/s3ManagedLedgerOffloadRegion","offloadThresholdSize","offloadThresholdTime","persistencePolicies","properties/cost
      center/ü","properties/team","publishRate","replicatorDispatchRate","retention","schemaAutoUpdateCompatibilityStrategy","schemaCompatibilityStrategy","schemaValidationEnforced","subscribeRate","subscriptionAuthMode","subscriptionDispatchRate","subscriptionExpirationTime","subscriptionTypesEnabled","topicAutoCreationConfig"]'
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: release-ea6300e/policies
  creationTimestamp: "2026-12-26T08:49:39Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: policies
  namespace: release-ea6300e
  uid: bd73cf12-7f67-43b7-ae2c-417a5ad08e71
spec:
  forProvider:
    antiAffinityGroup: critical
    autoSubscriptionCreation:
      allowAutoSubscriptionCreation: false
    backlogQuotaLimitSize: 5Gi
    backlogQuotaLimitTime: 2d
    backlogQuotaRetentionPolicy: producer_exception
    bookieAffinityGroup:
      bookkeeperAffinityGroupPrimary: ssd
      bookkeeperAffinityGroupSecondary: hdd
    compactionThreshold: 3Gi
    deduplication: true
    deduplicationSnapshotInterval: 7
    delayedDelivery:
      active: true
      tickTimeMillis: 250
    dispatchRate:
      dispatchThrottlingRateInByte: 5Gi
      dispatchThrottlingRateInMsg: 1000
      ratePeriodInSecond: 2
      relativeToPublishRate: true
    encryptionRequired: true
    inactiveTopicPolicies:
      deleteWhileInactive: true
      inactiveTopicDeleteMode: delete_when_subscriptions_caught_up
      maxInactiveDurationInSeconds: 3600
    isAllowAutoUpdateSchema: false
    maxConsumersPerSubscription: 7
    maxConsumersPerTopic: 7
    maxProducersPerTopic: 7
    maxSubscriptionsPerTopic: 7
    maxTopicsPerNamespace: 100
    maxUnAckedMessagesPerConsumer: 7
    maxUnAckedMessagesPerSubscription: 7
    messageTTL: 6h
    offloadDeletionLag: 2h
    offloadPolicies:
      managedLedgerOffloadDriver: aws-s3
      s3ManagedLedgerOffloadBucket: cold
      s3ManagedLedgerOffloadRegion: eu-west-1
    offloadThresholdSize: 10Gi
    offloadThresholdTime: 2d
    persistencePolicies:
      bookkeeperAckQuorum: 1
      bookkeeperEnsemble: 1
      bookkeeperWriteQuorum: 1
      managedLedgerMaxMarkDeleteRate: "1.5"
    properties:
      cost center/ü: a&b=c
      team: shop
    publishRate:
      publishThrottlingRateInByte: 2Mi
      publishThrottlingRateInMsg: 2000
    replicatorDispatchRate:
      dispatchThrottlingRateInByte: 5Gi
      dispatchThrottlingRateInMsg: 200
      ratePeriodInSecond: 2
      relativeToPublishRate: true
    retentionSize: 100Gi
    retentionTime: 30d
    schemaAutoUpdateCompatibilityStrategy: Backward
    schemaCompatibilityStrategy: BACKWARD
    schemaValidationEnforced: true
    subscribeRate:
      ratePeriodInSecond: 10
      subscribeThrottlingRatePerConsumer: 50
    subscriptionAuthMode: Prefix
    subscriptionDispatchRate:
      dispatchThrottlingRateInByte: 5Gi
      dispatchThrottlingRateInMsg: 500
      ratePeriodInSecond: 2
      relativeToPublishRate: true
    subscriptionExpirationTime: 3d
    subscriptionTypesEnabled:
    - Shared
    - Key_Shared
    - Exclusive
    tenantRef:
      name: tenant
    topicAutoCreationConfig:
      allow: true
      partitions: 2
      type: partitioned
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    antiAffinityGroup: critical
    autoSubscriptionCreation:
      allowAutoSubscriptionCreation: false
    backlogQuotaLimitSize: 5Gi
    backlogQuotaLimitTime: 2d
    backlogQuotaRetentionPolicy: producer_exception
    bookieAffinityGroup:
      bookkeeperAffinityGroupPrimary: ssd
      bookkeeperAffinityGroupSecondary: hdd
    bundles: 4
    compactionThreshold: 3Gi
    deduplication: true
    deduplicationSnapshotInterval: 7
    delayedDelivery:
      active: true
      tickTimeMillis: 250
    dispatchRate:
      dispatchThrottlingRateInByte: 5Gi
      dispatchThrottlingRateInMsg: 1000
      ratePeriodInSecond: 2
      relativeToPublishRate: true
    encryptionRequired: true
    inactiveTopicPolicies:
      deleteWhileInactive: true
      inactiveTopicDeleteMode: delete_when_subscriptions_caught_up
      maxInactiveDurationInSeconds: 3600
    isAllowAutoUpdateSchema: false
    maxConsumersPerSubscription: 7
    maxConsumersPerTopic: 7
    maxProducersPerTopic: 7
    maxSubscriptionsPerTopic: 7
    maxTopicsPerNamespace: 100
    maxUnAckedMessagesPerConsumer: 7
    maxUnAckedMessagesPerSubscription: 7
    messageTTL: 6h
    name: release-ea6300e/policies
    offloadDeletionLag: 2h
    offloadPolicies:
      managedLedgerOffloadDriver: aws-s3
      s3ManagedLedgerOffloadBucket: cold
      s3ManagedLedgerOffloadRegion: eu-west-1
    offloadThresholdSize: 10Gi
    offloadThresholdTime: 2d
    persistencePolicies:
      bookkeeperAckQuorum: 1
      bookkeeperEnsemble: 1
      bookkeeperWriteQuorum: 1
      managedLedgerMaxMarkDeleteRate: "1.5"
    properties:
      cost center/ü: a&b=c
      team: shop
    publishRate:
      publishThrottlingRateInByte: 2Mi
      publishThrottlingRateInMsg: 2000
    replicatorDispatchRate:
      dispatchThrottlingRateInByte: 5Gi
      dispatchThrottlingRateInMsg: 200
      ratePeriodInSecond: 2
      relativeToPublishRate: true
    retentionSize: 100Gi
    retentionTime: 30d
    schemaAutoUpdateCompatibilityStrategy: Backward
    schemaCompatibilityStrategy: BACKWARD
    schemaValidationEnforced: true
    subscribeRate:
      ratePeriodInSecond: 10
      subscribeThrottlingRatePerConsumer: 50
    subscriptionAuthMode: Prefix
    subscriptionDispatchRate:
      dispatchThrottlingRateInByte: 5Gi
      dispatchThrottlingRateInMsg: 500
      ratePeriodInSecond: 2
      relativeToPublishRate: true
    subscriptionExpirationTime: 3d
    subscriptionTypesEnabled:
    - Exclusive
    - Key_Shared
    - Shared
    topicAutoCreationConfig:
      allow: true
      partitions: 2
      type: partitioned
  conditions:
  - lastTransitionTime: "2026-12-26T08:50:01Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:50:01Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: release-ea6300e/policies
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  annotations:
    crossplane.io/external-name: persistent://release-ea6300e/shop/policies
    pulsar.m.crossplane.io/owned-fields: '["autoSubscriptionCreation","backlogQuotaLimitSize","backlogQuotaLimitTime","compactionThreshold","deduplication","deduplicationSnapshotInterval","delayedDelivery","dispatchRate","inactiveTopicPolicies","maxConsumers","maxConsumersPerSubscription","maxMessageSize","maxProducers","maxSubscriptionsPerTopic","maxUnAckedMessagesPerConsumer","maxUnAckedMessagesPerSubscription","messageTTL","offloadPolicies/managedLedgerOffloadDriver","offloadPolicies/s3ManagedLedgerOffloadBucket","offloadPolicies/s3ManagedLedgerOffloadRegion","persistencePolicies","properties/cost
      center/ü","properties/team","publishRate","replicatorDispatchRate","retention","schemaCompatibilityStrategy","schemaValidationEnforced","subscribeRate","subscriptionDispatchRate","subscriptionTypesEnabled"]'
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: persistent://release-ea6300e/shop/policies
  creationTimestamp: "2026-12-26T08:49:39Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  name: policies
  namespace: release-ea6300e
  uid: 1340ac23-f47a-468b-bc01-f6fc975214b3
spec:
  forProvider:
    autoSubscriptionCreation:
      allowAutoSubscriptionCreation: false
    backlogQuotaLimitSize: 5Gi
    backlogQuotaLimitTime: 2d
    backlogQuotaRetentionPolicy: producer_exception
    compactionThreshold: 3Gi
    deduplication: true
    deduplicationSnapshotInterval: 7
    delayedDelivery:
      active: true
      tickTimeMillis: 250
    dispatchRate:
      dispatchThrottlingRateInByte: 5Gi
      dispatchThrottlingRateInMsg: 1000
      ratePeriodInSecond: 2
      relativeToPublishRate: true
    inactiveTopicPolicies:
      deleteWhileInactive: true
      inactiveTopicDeleteMode: delete_when_subscriptions_caught_up
      maxInactiveDurationInSeconds: 3600
    maxConsumers: 7
    maxConsumersPerSubscription: 7
    maxMessageSize: 1Mi
    maxProducers: 7
    maxSubscriptionsPerTopic: 7
    maxUnAckedMessagesPerConsumer: 7
    maxUnAckedMessagesPerSubscription: 7
    messageTTL: 6h
    namespaceRef:
      name: shop
    offloadPolicies:
      managedLedgerOffloadDriver: aws-s3
      s3ManagedLedgerOffloadBucket: cold
      s3ManagedLedgerOffloadRegion: eu-west-1
    persistencePolicies:
      bookkeeperAckQuorum: 1
      bookkeeperEnsemble: 1
      bookkeeperWriteQuorum: 1
      managedLedgerMaxMarkDeleteRate: "1.5"
    properties:
      cost center/ü: a&b=c
      team: shop
    publishRate:
      publishThrottlingRateInByte: 2Mi
      publishThrottlingRateInMsg: 2000
    replicatorDispatchRate:
      dispatchThrottlingRateInByte: 5Gi
      dispatchThrottlingRateInMsg: 200
      ratePeriodInSecond: 2
      relativeToPublishRate: true
    retentionSize: 100Gi
    retentionTime: 30d
    schemaCompatibilityStrategy: BACKWARD
    schemaValidationEnforced: true
    subscribeRate:
      ratePeriodInSecond: 10
      subscribeThrottlingRatePerConsumer: 50
    subscriptionDispatchRate:
      dispatchThrottlingRateInByte: 5Gi
      dispatchThrottlingRateInMsg: 500
      ratePeriodInSecond: 2
      relativeToPublishRate: true
    subscriptionTypesEnabled:
    - Shared
    - Key_Shared
    - Exclusive
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    autoSubscriptionCreation:
      allowAutoSubscriptionCreation: false
    backlogQuotaLimitSize: 5Gi
    backlogQuotaLimitTime: 2d
    backlogQuotaRetentionPolicy: producer_exception
    compactionThreshold: 3Gi
    deduplication: true
    deduplicationSnapshotInterval: 7
    delayedDelivery:
      active: true
      tickTimeMillis: 250
    dispatchRate:
      dispatchThrottlingRateInByte: 5Gi
      dispatchThrottlingRateInMsg: 1000
      ratePeriodInSecond: 2
      relativeToPublishRate: true
    inactiveTopicPolicies:
      deleteWhileInactive: true
      inactiveTopicDeleteMode: delete_when_subscriptions_caught_up
      maxInactiveDurationInSeconds: 3600
    maxConsumers: 7
    maxConsumersPerSubscription: 7
    maxMessageSize: 1Mi
    maxProducers: 7
    maxSubscriptionsPerTopic: 7
    maxUnAckedMessagesPerConsumer: 7
    maxUnAckedMessagesPerSubscription: 7
    messageTTL: 6h
    name: persistent://release-ea6300e/shop/policies
    offloadPolicies:
      managedLedgerOffloadDriver: aws-s3
      s3ManagedLedgerOffloadBucket: cold
      s3ManagedLedgerOffloadRegion: eu-west-1
    partitions: 0
    persistencePolicies:
      bookkeeperAckQuorum: 1
      bookkeeperEnsemble: 1
      bookkeeperWriteQuorum: 1
      managedLedgerMaxMarkDeleteRate: "1.5"
    properties:
      cost center/ü: a&b=c
      team: shop
    publishRate:
      publishThrottlingRateInByte: 2Mi
      publishThrottlingRateInMsg: 2000
    replicatorDispatchRate:
      dispatchThrottlingRateInByte: 5Gi
      dispatchThrottlingRateInMsg: 200
      ratePeriodInSecond: 2
      relativeToPublishRate: true
    retentionSize: 100Gi
    retentionTime: 30d
    schemaCompatibilityStrategy: BACKWARD
    schemaValidationEnforced: true
    subscribeRate:
      ratePeriodInSecond: 10
      subscribeThrottlingRatePerConsumer: 50
    subscriptionDispatchRate:
      dispatchThrottlingRateInByte: 5Gi
      dispatchThrottlingRateInMsg: 500
      ratePeriodInSecond: 2
      relativeToPublishRate: true
    subscriptionTypesEnabled:
    - Exclusive
    - Key_Shared
    - Shared
  conditions:
  - lastTransitionTime: "2026-12-26T08:50:05Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T08:50:05Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
  pin:
    cluster: http://pulsar.invalid
    name: persistent://release-ea6300e/shop/policies
    owner: true
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:40Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: 582ba56a-a992-46d4-9a00-6e1efd386148
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Cluster
    name: remote
    uid: 582ba56a-a992-46d4-9a00-6e1efd386148
  uid: 4d167824-3181-4b63-89bf-dcbb667f8000
providerConfigRef:
  kind: ClusterProviderConfig
  name: release-ea6300e
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Cluster
  name: remote
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:38Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: 3824252a-619a-4c72-962d-b6f0e2d20a23
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Tenant
    name: tenant
    uid: 3824252a-619a-4c72-962d-b6f0e2d20a23
  uid: 5ae20d60-94f8-4b17-b804-f115d5bcc17b
providerConfigRef:
  kind: ClusterProviderConfig
  name: release-ea6300e
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Tenant
  name: tenant
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:42Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: 3b00b6b0-985d-4b06-be4b-ee930b885c44
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Namespace
    name: shop
    uid: 3b00b6b0-985d-4b06-be4b-ee930b885c44
  uid: 19d6ee6e-5361-466d-a848-5a82447dbe22
providerConfigRef:
  kind: ClusterProviderConfig
  name: default
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Namespace
  name: shop
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:42Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: bb74429a-a885-46c2-89a9-9ec693257137
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Namespace
    name: idle
    uid: bb74429a-a885-46c2-89a9-9ec693257137
  uid: ab815ad4-88f8-45ad-bad4-308a4146f30f
providerConfigRef:
  kind: ClusterProviderConfig
  name: default
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Namespace
  name: idle
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:44Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: 9b090379-16ec-4ee7-ad0c-5dad6b0b6aa7
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Topic
    name: protected
    uid: 9b090379-16ec-4ee7-ad0c-5dad6b0b6aa7
  uid: 2408112c-3a5b-4887-85e2-303c8577bddb
providerConfigRef:
  kind: ClusterProviderConfig
  name: default
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Topic
  name: protected
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:43Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: 9adc9ff2-ad82-404a-bd25-af38d86e75c0
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Topic
    name: orders
    uid: 9adc9ff2-ad82-404a-bd25-af38d86e75c0
  uid: e5974d49-5bff-42c9-892d-81c6b02372bd
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Topic
  name: orders
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:50Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: f4d4959e-da30-4d0f-a59e-b7dcfcab1176
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Topic
    name: observer
    uid: f4d4959e-da30-4d0f-a59e-b7dcfcab1176
  uid: 40107e43-2090-41e3-90d3-933225e81367
providerConfigRef:
  kind: ClusterProviderConfig
  name: default
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Topic
  name: observer
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:54Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: f67c756e-2a4b-43bd-bd1b-d9f02821c0aa
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Grant
    name: checkout
    uid: f67c756e-2a4b-43bd-bd1b-d9f02821c0aa
  uid: ab3d0c84-8b84-4e14-8b0e-615bcf4d8650
providerConfigRef:
  kind: ClusterProviderConfig
  name: default
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Grant
  name: checkout
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:43Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: 688b9b51-800c-483b-89ec-eae0a3920ee2
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Grant
    name: analytics
    uid: 688b9b51-800c-483b-89ec-eae0a3920ee2
  uid: a23b44d3-3f77-4ce8-82c9-b97b699bcbdf
providerConfigRef:
  kind: ClusterProviderConfig
  name: default
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Grant
  name: analytics
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:55Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: 68a7ac30-5eec-42c5-910c-15c93ca70c1d
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Subscription
    name: billing
    uid: 68a7ac30-5eec-42c5-910c-15c93ca70c1d
  uid: a4756ee0-9cdb-45be-adb1-1c917a195840
providerConfigRef:
  kind: ClusterProviderConfig
  name: default
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Subscription
  name: billing
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:42Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: 1bc2be2a-7b9b-4719-ad30-9475ec768e70
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Sink
    name: sink
    uid: 1bc2be2a-7b9b-4719-ad30-9475ec768e70
  uid: d482d401-184d-47aa-babd-0e922b16ca85
providerConfigRef:
  kind: ClusterProviderConfig
  name: default
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Sink
  name: sink
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:43Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: eb754057-a0e5-4efa-b429-f848a4b928c9
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Source
    name: source
    uid: eb754057-a0e5-4efa-b429-f848a4b928c9
  uid: 84adfab9-f650-4e24-9003-6621be49bdb7
providerConfigRef:
  kind: ClusterProviderConfig
  name: default
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Source
  name: source
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:43Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: 6cae1bdd-c6dd-451a-8eb5-796872c40acb
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Function
    name: function
    uid: 6cae1bdd-c6dd-451a-8eb5-796872c40acb
  uid: dae77a48-4b20-4691-844b-78cc2cc090f0
providerConfigRef:
  kind: ClusterProviderConfig
  name: default
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Function
  name: function
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:42Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: bd73cf12-7f67-43b7-ae2c-417a5ad08e71
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Namespace
    name: policies
    uid: bd73cf12-7f67-43b7-ae2c-417a5ad08e71
  uid: d88dd8f4-4776-4b91-8af5-c37a24e432ef
providerConfigRef:
  kind: ClusterProviderConfig
  name: default
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Namespace
  name: policies
---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-26T08:49:43Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  name: 1340ac23-f47a-468b-bc01-f6fc975214b3
  namespace: release-ea6300e
  ownerReferences:
  - apiVersion: pulsar.m.crossplane.io/v1alpha1
    controller: true
    kind: Topic
    name: policies
    uid: 1340ac23-f47a-468b-bc01-f6fc975214b3
  uid: 378a545a-fd18-459a-a93f-f6d6a6732783
providerConfigRef:
  kind: ClusterProviderConfig
  name: default
resourceRef:
  apiVersion: pulsar.m.crossplane.io/v1alpha1
  kind: Topic
  name: policies
---
apiVersion: v1
data:
  topic: cGVyc2lzdGVudDovL3JlbGVhc2UtZWE2MzAwZS9zaG9wL29yZGVycw==
  webServiceURL: aHR0cDovLzEyNy4wLjAuMTozMDIwMg==
kind: Secret
metadata:
  annotations:
    pulsar.m.crossplane.io/pinned-cluster: http://pulsar.invalid
    pulsar.m.crossplane.io/pinned-name: persistent://release-ea6300e/shop/orders
  creationTimestamp: "2026-12-26T08:49:53Z"
  labels:
    pulsar.m.crossplane.io/published-by: 9adc9ff2-ad82-404a-bd25-af38d86e75c0
  name: orders
  namespace: release-ea6300e
  uid: 5cf92bac-7ae3-45d3-81e9-fa3cc2ef58b7
type: connection.crossplane.io/v1alpha1
