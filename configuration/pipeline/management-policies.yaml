type: array
description: >-
  What the parts may do in Pulsar, as on a managed resource. Defaults to everything. Without Delete, what is deleted or
  removed here stays in Pulsar.
maxItems: 6
x-kubernetes-list-type: set
items: {type: string, enum: ["*", Observe, Create, Update, Delete, LateInitialize]}
x-kubernetes-validations:
  - rule: "'*' in self ? size(self) == 1 : 'Observe' in self"
    message: must be ["*"], or include Observe
