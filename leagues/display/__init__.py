"""What the public pages show, arranged and worded for their templates. Nothing here writes."""
