"""From records and manual marks to final results, and the files that show them."""
