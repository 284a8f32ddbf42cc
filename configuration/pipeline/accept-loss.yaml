type: object
description: Releases a held edit. The condition PartsReady gives the line to write here.
properties:
  messageTTL: &duration
    x-kubernetes-int-or-string: true
    maxLength: 40
    x-kubernetes-validations:
      - rule: "type(self) == int ? (self == 0 || self == -1) : self.matches('^(-1|0|([0-9]+([.][0-9]+)?(ms|[smhdw]))+)$')"
        message: must be -1, 0, or a duration with the units ms, s, m, h, d or w, such as 7d or 1h30m
  retentionTime: *duration
  retentionSize: &size
    x-kubernetes-int-or-string: true
    maxLength: 40
    x-kubernetes-validations:
      - rule: "type(self) == int ? self >= -1 : self.matches('^(-1|[0-9]+(([.][0-9]+)?(k|Ki|[MGT]i?))?)$')"
        message: must be -1, or bytes with an optional suffix k, M, G, T, Ki, Mi, Gi or Ti, such as 10Gi
  backlogQuotaLimitSize: *size
  backlogQuotaLimitTime: *duration
  backlogQuotaRetentionPolicy:
    type: string
    enum: [producer_request_hold, producer_exception, consumer_backlog_eviction]
  subscriptionExpirationTime: *duration
