type: integer
format: int64
description: The last generation that every part has taken and been Ready with. An XEventStream has that of its claim.
