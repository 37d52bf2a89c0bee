"""What both apps build on: errors, limits, throttles and commands. It knows nothing of Pitch."""
