type: string
description: [[ index . 0 ]]
pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
maxLength: 253
