type: string
description: >-
  What happens to an edit that can lose messages. None makes it, Messages holds it while a stored message
  would be lost, and Always holds it. Defaults to that of the provider config.
enum: [None, Messages, Always]
