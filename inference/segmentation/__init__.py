"""Click-to-mask with SAM 2.1 tiny. `encoder` and `export` need torch; the other modules must not."""
