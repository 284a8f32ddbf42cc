apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: provider-pulsar
  namespace: crossplane-system
spec:
  groups:
    - name: provider-pulsar
      rules:
        - alert: PulsarProviderDown
          expr: absent(controller_runtime_reconcile_total{job="provider-pulsar"})
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: No replica of the provider is reconciling.
            description: Edits and drift go unattended, though Pulsar itself is unaffected. Check the pods and their lease.
        - alert: PulsarAdminCallsFailing
          expr: |
            sum(rate(provider_pulsar_admin_requests_total{job="provider-pulsar", code!~"[23]..|404|409|412"}[5m]))
              / sum(rate(provider_pulsar_admin_requests_total{job="provider-pulsar"}[5m])) > 0.1
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value | humanizePercentage }} of admin calls fail."
            description: A broker is unreachable or failing, or refuses the provider's credentials. The resources' conditions say which.
        - alert: PulsarAdminCallsSlow
          expr: |
            histogram_quantile(0.95, sum by (le) (rate(provider_pulsar_admin_request_duration_seconds_bucket{job="provider-pulsar"}[5m]))) > 2
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: One admin call in twenty takes over two seconds.
            description: Look at the load on the brokers and on their metadata store.
        - alert: PulsarResourcesNotReady
          expr: |
            max by (gvk) (crossplane_managed_resource_exists{job="provider-pulsar"})
              - max by (gvk) (crossplane_managed_resource_ready{job="provider-pulsar"}) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} resources of {{ $labels.gvk }} are not Ready."
            description: Find them with kubectl get managed -A. The Ready condition gives the reason.
        - alert: PulsarDriftKeepsReturning
          expr: sum by (kind, policy) (increase(provider_pulsar_drift_repairs_total{job="provider-pulsar"}[15m])) > 2
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.policy }} of a {{ $labels.kind }} is repaired again and again."
            description: Another tool manages the same policy. The resource's events show the value that it sets.
        - alert: PulsarDeletionBlocked
          expr: max by (kind) (provider_pulsar_blocked_deletions{job="provider-pulsar"}) > 0
          for: 6h
          labels: {severity: info}
          annotations:
            summary: "{{ $value }} deletions of a {{ $labels.kind }} are waiting."
            description: The Ready condition of each says what it waits for, and how to unblock it.
        - alert: PulsarChangeHeld
          expr: max by (kind) (provider_pulsar_held_changes{job="provider-pulsar"}) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} changes of a {{ $labels.kind }} are held, because they could lose messages."
            description: Find the reason ChangeHeld with kubectl get pulsar -A. Undo the edit, or add the acceptLoss line that the message gives.
    # These use the brokers' own metrics, and cover every topic that a broker has loaded, managed or not.
    - name: pulsar-topics
      rules:
        # No metric has a quota's policy. A broker that refuses producers has disconnected them, and one that evicts has
        # not. Non-persistent topics report a quota of 0, and system topics one that is never enforced.
        - alert: PulsarTopicAtSizeQuota
          expr: |
            max by (cluster, namespace, topic) (
              pulsar_storage_backlog_size{topic=~"persistent://.*", topic!~".*/__(change_events|transaction_).*"}
                >= (pulsar_storage_backlog_quota_limit >= 0)
              and pulsar_producers_count == 0
            )
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.topic }} refuses producers, since its backlog of {{ $value | humanize1024 }}B has reached the quota."
            description: Have the slowest subscription catch up, remove it, or raise backlogQuotaLimitSize.
        - alert: PulsarTopicAtTimeQuota
          expr: |
            max by (cluster, namespace, topic) (
              pulsar_storage_backlog_age_seconds{topic=~"persistent://.*", topic!~".*/__(change_events|transaction_).*"}
                >= (pulsar_storage_backlog_quota_limit_time > 0)
              and pulsar_producers_count == 0
            )
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.topic }} refuses producers, since its backlog is {{ $value | humanizeDuration }} old and has reached the quota."
            description: Have the slowest subscription catch up, remove it, or raise backlogQuotaLimitTime.
        # The subscription __compaction has a consumer only while the broker compacts.
        - alert: PulsarBacklogWithoutConsumer
          expr: |
            sum by (cluster, namespace, topic, subscription) (
              pulsar_subscription_back_log{subscription!="__compaction", topic!~".*/__(change_events|transaction_).*"} > 0
              and pulsar_subscription_consumers_count == 0
            )
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "Subscription {{ $labels.subscription }} of {{ $labels.topic }} has a backlog of {{ $value | humanize }} and no consumer."
            description: Its backlog counts against the topic's quota. Start its consumers, or remove the subscription.
