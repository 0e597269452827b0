"""The sample class that `autograder demo` grades."""
