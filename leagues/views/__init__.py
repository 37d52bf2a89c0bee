"""The pages. Each reads the request, calls one service and renders a template."""
