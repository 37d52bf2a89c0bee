"""The wiring: settings, addresses, the server and the command."""
