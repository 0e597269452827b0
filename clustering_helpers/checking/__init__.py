"""Running an answer on cases, judging what it gives, and explaining the result. Holds no answers."""
