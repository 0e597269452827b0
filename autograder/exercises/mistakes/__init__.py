"""Known mistakes, as code. The build runs them and gives students only their outputs."""
