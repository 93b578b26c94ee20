"""The domain: its models, the operations on them, and the jobs that workers run."""
