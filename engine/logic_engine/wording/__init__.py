"""Answers in words, as JSON and as pages. It solves nothing."""
