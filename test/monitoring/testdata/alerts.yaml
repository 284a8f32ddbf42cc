# For promtool test rules. rules.yaml is the spec of cluster/alerts.yaml, and a series has one value a minute.
rule_files: [rules.yaml]
tests:
  - name: The leader stops, and only a standby is left
    interval: 1m
    input_series:
      - {series: 'controller_runtime_reconcile_total{job="provider-pulsar"}', values: 0+1x20 stale}
      - {series: 'process_cpu_seconds_total{job="provider-pulsar"}', values: 0+1x40}
      - {series: 'controller_runtime_reconcile_total{job="another-provider"}', values: 0+1x40}
    alert_rule_test:
      - {alertname: PulsarProviderDown, eval_time: 20m}
      - {alertname: PulsarProviderDown, eval_time: 30m}
      - alertname: PulsarProviderDown
        eval_time: 31m
        exp_alerts:
          - exp_labels: {severity: critical, job: provider-pulsar}
            exp_annotations:
              summary: No replica of the provider is reconciling.
              description: Edits and drift go unattended, though Pulsar itself is unaffected. Check the pods and their lease.

  - name: Ordinary refusals and a few failures, then many failures
    interval: 1m
    input_series:
      - {series: 'provider_pulsar_admin_requests_total{job="provider-pulsar", code="200"}', values: 0+12x60}
      - {series: 'provider_pulsar_admin_requests_total{job="provider-pulsar", code="307"}', values: 0+12x60}
      - {series: 'provider_pulsar_admin_requests_total{job="provider-pulsar", code="404"}', values: 0+12x60}
      - {series: 'provider_pulsar_admin_requests_total{job="provider-pulsar", code="409"}', values: 0+12x60}
      - {series: 'provider_pulsar_admin_requests_total{job="provider-pulsar", code="412"}', values: 0+12x60}
      - {series: 'provider_pulsar_admin_requests_total{job="provider-pulsar", code="500"}', values: 0+5x60}
      - {series: 'provider_pulsar_admin_requests_total{job="provider-pulsar", code="401"}', values: 0+0x30 5+5x29}
      - {series: 'provider_pulsar_admin_requests_total{job="provider-pulsar", code="error"}', values: 0+0x30 10+10x29}
    alert_rule_test:
      - {alertname: PulsarAdminCallsFailing, eval_time: 39m}
      - alertname: PulsarAdminCallsFailing
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: 25% of admin calls fail.
              description: A broker is unreachable or failing, or refuses the provider's credentials. The resources' conditions say which.

  - name: One call in fifty is slow, then one in ten
    interval: 1m
    input_series:
      - {series: 'provider_pulsar_admin_request_duration_seconds_bucket{job="provider-pulsar", le="1"}', values: 0+98x30 3030+90x29}
      - {series: 'provider_pulsar_admin_request_duration_seconds_bucket{job="provider-pulsar", le="5"}', values: 0+100x60}
      - {series: 'provider_pulsar_admin_request_duration_seconds_bucket{job="provider-pulsar", le="+Inf"}', values: 0+100x60}
    alert_rule_test:
      - {alertname: PulsarAdminCallsSlow, eval_time: 44m}
      - alertname: PulsarAdminCallsSlow
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: One admin call in twenty takes over two seconds.
              description: Look at the load on the brokers and on their metadata store.

  - name: Two Topics stay not Ready, and a Tenant recovers
    interval: 1m
    input_series:
      - {series: 'crossplane_managed_resource_exists{job="provider-pulsar", gvk="Topic"}', values: 9+0x40}
      - {series: 'crossplane_managed_resource_ready{job="provider-pulsar", gvk="Topic"}', values: 7+0x40}
      - {series: 'crossplane_managed_resource_exists{job="provider-pulsar", gvk="Tenant"}', values: 1+0x40}
      - {series: 'crossplane_managed_resource_ready{job="provider-pulsar", gvk="Tenant"}', values: 0+0x20 1+0x19}
    alert_rule_test:
      - {alertname: PulsarResourcesNotReady, eval_time: 29m}
      - alertname: PulsarResourcesNotReady
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, gvk: Topic}
            exp_annotations:
              summary: 2 resources of Topic are not Ready.
              description: Find them with kubectl get managed -A. The Ready condition gives the reason.

  - name: One policy is repaired at every poll, and another on many topics but once
    interval: 1m
    input_series:
      - {series: 'provider_pulsar_drift_repairs_total{job="provider-pulsar", kind="Topic", policy="retention"}', values: 0+1x60}
      - {series: 'provider_pulsar_drift_repairs_total{job="provider-pulsar", kind="Topic", policy="messageTTL"}', values: 0 50+0x59}
    alert_rule_test:
      - {alertname: PulsarDriftKeepsReturning, eval_time: 29m}
      - alertname: PulsarDriftKeepsReturning
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, kind: Topic, policy: retention}
            exp_annotations:
              summary: retention of a Topic is repaired again and again.
              description: Another tool manages the same policy. The resource's events show the value that it sets.

  - name: Deletions and changes wait, but not those of every kind
    interval: 1m
    input_series:
      - {series: 'provider_pulsar_blocked_deletions{job="provider-pulsar", kind="Topic"}', values: 2+0x370}
      - {series: 'provider_pulsar_blocked_deletions{job="provider-pulsar", kind="Namespace"}', values: 1+0x300 0+0x69}
      - {series: 'provider_pulsar_held_changes{job="provider-pulsar", kind="Topic"}', values: 3+0x20}
      - {series: 'provider_pulsar_held_changes{job="provider-pulsar", kind="Namespace"}', values: 0+0x20}
    alert_rule_test:
      - {alertname: PulsarDeletionBlocked, eval_time: 5h59m}
      - alertname: PulsarDeletionBlocked
        eval_time: 6h5m
        exp_alerts:
          - exp_labels: {severity: info, kind: Topic}
            exp_annotations:
              summary: 2 deletions of a Topic are waiting.
              description: The Ready condition of each says what it waits for, and how to unblock it.
      - {alertname: PulsarChangeHeld, eval_time: 14m}
      - alertname: PulsarChangeHeld
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, kind: Topic}
            exp_annotations:
              summary: 3 changes of a Topic are held, because they could lose messages.
              description: Find the reason ChangeHeld with kubectl get pulsar -A. Undo the edit, or add the acceptLoss line that the message gives.

  - name: A topic is at its size quota, moves to another broker, and is drained
    interval: 1m
    input_series:
      - {series: 'pulsar_storage_backlog_size{instance="a", cluster="c", namespace="t/n", topic="persistent://t/n/full"}', values: 2048+0x2 stale}
      - {series: 'pulsar_storage_backlog_quota_limit{instance="a", cluster="c", namespace="t/n", topic="persistent://t/n/full"}', values: 2048+0x2 stale}
      - {series: 'pulsar_producers_count{instance="a", cluster="c", namespace="t/n", topic="persistent://t/n/full"}', values: 0+0x2 stale}
      - {series: 'pulsar_storage_backlog_size{instance="b", cluster="c", namespace="t/n", topic="persistent://t/n/full"}', values: _x3 2048+0x6 2047}
      - {series: 'pulsar_storage_backlog_quota_limit{instance="b", cluster="c", namespace="t/n", topic="persistent://t/n/full"}', values: _x3 2048+0x7}
      - {series: 'pulsar_producers_count{instance="b", cluster="c", namespace="t/n", topic="persistent://t/n/full"}', values: _x3 0+0x7}
    alert_rule_test:
      - {alertname: PulsarTopicAtSizeQuota, eval_time: 4m}
      - alertname: PulsarTopicAtSizeQuota
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, cluster: c, namespace: t/n, topic: "persistent://t/n/full"}
            exp_annotations:
              summary: persistent://t/n/full refuses producers, since its backlog of 2kiB has reached the quota.
              description: Have the slowest subscription catch up, remove it, or raise backlogQuotaLimitSize.
      - {alertname: PulsarTopicAtSizeQuota, eval_time: 10m}

  - name: A topic reaches its time quota, and is drained
    interval: 1m
    input_series:
      - {series: 'pulsar_storage_backlog_age_seconds{cluster="c", namespace="t/n", topic="persistent://t/n/old"}', values: 0+60x19 -1}
      - {series: 'pulsar_storage_backlog_quota_limit_time{cluster="c", namespace="t/n", topic="persistent://t/n/old"}', values: 600+0x20}
      - {series: 'pulsar_producers_count{cluster="c", namespace="t/n", topic="persistent://t/n/old"}', values: 0+0x20}
    alert_rule_test:
      - {alertname: PulsarTopicAtTimeQuota, eval_time: 14m}
      - alertname: PulsarTopicAtTimeQuota
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, cluster: c, namespace: t/n, topic: "persistent://t/n/old"}
            exp_annotations:
              summary: persistent://t/n/old refuses producers, since its backlog is 15m 0s old and has reached the quota.
              description: Have the slowest subscription catch up, remove it, or raise backlogQuotaLimitTime.
      - {alertname: PulsarTopicAtTimeQuota, eval_time: 20m}

  - name: Topics that only seem to be over a quota
    interval: 1m
    input_series:
      - {series: 'pulsar_storage_backlog_size{topic="persistent://t/n/unlimited"}', values: 9+0x10}
      - {series: 'pulsar_storage_backlog_quota_limit{topic="persistent://t/n/unlimited"}', values: -1+0x10}
      - {series: 'pulsar_storage_backlog_age_seconds{topic="persistent://t/n/unlimited"}', values: 9+0x10}
      - {series: 'pulsar_storage_backlog_quota_limit_time{topic="persistent://t/n/unlimited"}', values: 0+0x10}
      - {series: 'pulsar_producers_count{topic="persistent://t/n/unlimited"}', values: 0+0x10}

      - {series: 'pulsar_storage_backlog_size{topic="persistent://t/n/evicting"}', values: 9+0x10}
      - {series: 'pulsar_storage_backlog_quota_limit{topic="persistent://t/n/evicting"}', values: 5+0x10}
      - {series: 'pulsar_storage_backlog_age_seconds{topic="persistent://t/n/evicting"}', values: 9+0x10}
      - {series: 'pulsar_storage_backlog_quota_limit_time{topic="persistent://t/n/evicting"}', values: 5+0x10}
      - {series: 'pulsar_producers_count{topic="persistent://t/n/evicting"}', values: 1+0x10}

      - {series: 'pulsar_storage_backlog_size{topic="persistent://t/n/__change_events"}', values: 9+0x10}
      - {series: 'pulsar_storage_backlog_quota_limit{topic="persistent://t/n/__change_events"}', values: 5+0x10}
      - {series: 'pulsar_storage_backlog_age_seconds{topic="persistent://t/n/__change_events"}', values: 9+0x10}
      - {series: 'pulsar_storage_backlog_quota_limit_time{topic="persistent://t/n/__change_events"}', values: 5+0x10}
      - {series: 'pulsar_producers_count{topic="persistent://t/n/__change_events"}', values: 0+0x10}

      - {series: 'pulsar_storage_backlog_size{topic="non-persistent://t/n/live"}', values: 0+0x10}
      - {series: 'pulsar_storage_backlog_quota_limit{topic="non-persistent://t/n/live"}', values: 0+0x10}
      - {series: 'pulsar_producers_count{topic="non-persistent://t/n/live"}', values: 0+0x10}
    alert_rule_test:
      - {alertname: PulsarTopicAtSizeQuota, eval_time: 10m}
      - {alertname: PulsarTopicAtTimeQuota, eval_time: 10m}

  - name: Of a topic's subscriptions, one has a backlog and no consumer until its consumer returns
    interval: 1m
    input_series:
      - {series: 'pulsar_subscription_back_log{cluster="c", namespace="t/n", topic="persistent://t/n/x", subscription="billing"}', values: 1500+0x40}
      - {series: 'pulsar_subscription_consumers_count{cluster="c", namespace="t/n", topic="persistent://t/n/x", subscription="billing"}', values: 0+0x39 1}
      - {series: 'pulsar_subscription_back_log{cluster="c", namespace="t/n", topic="persistent://t/n/x", subscription="slow"}', values: 9+0x40}
      - {series: 'pulsar_subscription_consumers_count{cluster="c", namespace="t/n", topic="persistent://t/n/x", subscription="slow"}', values: 1+0x40}
      - {series: 'pulsar_subscription_back_log{cluster="c", namespace="t/n", topic="persistent://t/n/x", subscription="done"}', values: 0+0x40}
      - {series: 'pulsar_subscription_consumers_count{cluster="c", namespace="t/n", topic="persistent://t/n/x", subscription="done"}', values: 0+0x40}
      - {series: 'pulsar_subscription_back_log{cluster="c", namespace="t/n", topic="persistent://t/n/x", subscription="__compaction"}', values: 9+0x40}
      - {series: 'pulsar_subscription_consumers_count{cluster="c", namespace="t/n", topic="persistent://t/n/x", subscription="__compaction"}', values: 0+0x40}
    alert_rule_test:
      - {alertname: PulsarBacklogWithoutConsumer, eval_time: 29m}
      - alertname: PulsarBacklogWithoutConsumer
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, cluster: c, namespace: t/n, topic: "persistent://t/n/x", subscription: billing}
            exp_annotations:
              summary: Subscription billing of persistent://t/n/x has a backlog of 1.5k and no consumer.
              description: Its backlog counts against the topic's quota. Start its consumers, or remove the subscription.
      - {alertname: PulsarBacklogWithoutConsumer, eval_time: 40m}
