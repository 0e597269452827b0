"""Builds the lessons, and grades a class's submissions."""
