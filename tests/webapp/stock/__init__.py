"""Each module's `add_rows(admin, rows, name)` returns its topic's rows for the `stock` fixture."""
