"""Labelled datasets as other tools save them: one form in memory, and readers and writers for it."""
