"""The exercises, each declared once: cases, comparison, points and known mistakes."""
