"""Turning a student's cells into steps to run, whatever happened to their code. Nothing here runs it."""
