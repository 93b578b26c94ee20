"""The stage that a sow's hormones and herd records support. `cycle` and what it imports need no database."""
