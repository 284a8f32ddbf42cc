type: string
description: >-
  What to do about a part that exists in Pulsar already. Fail, the default, leaves it alone. Adopt takes it over, unless
  another resource owns it or the provider config does not allow it.
enum: [Fail, Adopt]
