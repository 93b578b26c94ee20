"""The sample herd: a simulated farm on which a newcomer can try every step."""
