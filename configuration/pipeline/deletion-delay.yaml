x-kubernetes-int-or-string: true
description: How long a deleted part leaves Pulsar alone, so that a mistake can be undone. Defaults to that of the provider config.
maxLength: 40
x-kubernetes-validations:
  - rule: "type(self) == int ? self == 0 : self.matches('^(0|([0-9]+([.][0-9]+)?(ms|[smhdw]))+)$')"
    message: must be 0, or a duration with the units ms, s, m, h, d or w, such as 1h
