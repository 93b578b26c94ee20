"""HTTP: pages, the REST API, WebSockets, and the `sowsight` command."""
